export type {Client, ConnectOptions, Pixels} from './client.js';
export type {
  Body, BodyKind, Character, Color, Figure, Input, Joint, JointKind, Layer, Match, MatchEvent, Player, Point,
  Projectile, Rect, Role, State, Status, Value, ValueKind, Weapon, Zone, AddedZone,
} from './structs.js';
