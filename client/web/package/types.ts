export type {Client, Clip, ConnectOptions, LoadOptions, Pixels} from './client.js';
export type {
  Body, BodyKind, Character, Color, Figure, Input, Joint, JointKind, Layer, Match, MatchEvent, Player, Point,
  Projectile, Rect, Role, State, Status, Value, ValueKind, Weapon, Zone, AddedZone,
  DeviceEvent, DeviceEventKind, GamepadState, Presentation, Region, Shape, ShapeKind, Sound, Viewport,
} from './structs.js';
