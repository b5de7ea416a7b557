import {Character, Input, MatchEvent, Point} from '../package/structs.js';
import {Conversation} from './conversation.js';
import {canvas} from './display.js';
import {byId, make} from './dom.js';
import {Devices, Seat} from './seat.js';
import {Touch} from './touch.js';

const deadZone = 0.35;
const climbTilt = 0.65;
/** A thumb aims with less, and shoots with more. */
const fireTilt = 0.9;
const wheelGapMs = 120;

function beyond(tilt: number, threshold: number): number {
  return Math.abs(tilt) > threshold ? Math.sign(tilt) : 0;
}

export class Player implements Seat {
  private readonly conversation: Conversation;
  private readonly touch: Record<'walk' | 'aim' | 'jump' | 'dig', Touch>;
  private input: Input =
    {move: 0, climb: 0, jump: false, fire: false, carve: false, weapon: 0, aimDegrees: 0, target: {x: 0, y: 0}};
  /** On the page, unless a stick has aimed since the mouse moved. */
  private pointer?: Point;
  private weapons: number[] = [];
  private weaponsShown = '';
  private wheeledAt = 0;
  private hasWalked = false;

  constructor(private readonly devices: Devices) {
    const {client, keys, listen} = devices;
    this.conversation = new Conversation(client, listen);
    this.touch = {walk: new Touch('walk-area', listen), aim: new Touch('aim-area', listen),
      jump: new Touch('jump', listen), dig: new Touch('dig', listen)};
    for (const name of ['mousemove', 'mousedown'] as const) {
      listen(canvas, name, ({clientX, clientY}) => this.pointer = {x: clientX, y: clientY});
    }
    listen(canvas, 'wheel', ({deltaY, timeStamp}) => {
      if (timeStamp < this.wheeledAt + wheelGapMs) return;
      this.wheeledAt = timeStamp;
      this.turnWeapon(Math.sign(deltaY));
    });
    keys.on('Enter NumpadEnter KeyT', () => this.conversation.openChat());
    keys.on('Escape', () => this.conversation.closeMenu());
    keys.on('KeyQ', () => this.turnWeapon(-1));
    keys.on('KeyE', () => this.turnWeapon(1));
    for (let place = 0; place < 9; place++) keys.on(`Digit${place + 1}`, () => this.pick(place));
  }

  observe(event: MatchEvent): void {
    if (event.type === 'menu' && event.player === this.devices.client.status().name) this.conversation.openMenu(event);
  }

  letGo(): void {
    for (const touch of Object.values(this.touch)) touch.release();
    this.input = {...this.input, move: 0, climb: 0, jump: false, fire: false, carve: false};
    this.devices.client.setInput(this.input);
  }

  control(): void {
    const {client, pad} = this.devices;
    const {slot, generation} = client.status();
    if (slot < 0) return;
    // The rules hear the controls of a player who has no character, too.
    const self = client.characters().find(character => character.slot === slot);
    const isInMenu = this.steerMenu();
    if (pad.pressed('LB') || pad.pressed('RB')) this.turnWeapon(pad.axis('LB', 'RB'));
    if (self) this.showWeapons(self, generation);
    byId('weapons').hidden = !self;
    this.walk(isInMenu);
    this.aim(self);
    client.setInput(this.input);
    // The keys are listed until the first step is taken.
    if (this.input.move !== 0 && !this.hasWalked) this.hasWalked = byId('help').hidden = true;
  }

  private walk(isInMenu: boolean): void {
    const {keys, pad, screen} = this.devices;
    const thumb = this.touch.walk.tilt;
    const keyed = keys.axis('KeyW ArrowUp', 'KeyS ArrowDown') || beyond(thumb.y, climbTilt);
    // Up jumps where there is nothing to climb, but not at the top of a ladder, where it is still held.
    const wasClimbing = this.input.climb < 0 && !this.input.jump;
    this.input.move = keys.axis('KeyA ArrowLeft', 'KeyD ArrowRight') || pad.axis('Left', 'Right') ||
      beyond(thumb.x + pad.left.x, deadZone);
    this.input.climb = keyed || beyond(pad.left.y, climbTilt) || (isInMenu ? 0 : pad.axis('Up', 'Down'));
    this.input.jump = this.touch.jump.takeHeld() || keys.held('Space') || (pad.held('A') && !isInMenu) ||
      (keyed < 0 && !screen.frame?.canClimb && !wasClimbing);
  }

  private aim(self: Character | undefined): void {
    const {keys, pad, screen} = this.devices;
    const thumb = this.touch.aim.tilt;
    const stick = {x: thumb.x + pad.right.x, y: thumb.y + pad.right.y};
    const isTilted = Math.hypot(stick.x, stick.y) > deadZone;
    if (isTilted) this.pointer = undefined;
    const pointed = this.pointer && screen.toWorld(this.pointer);
    const centre = self?.centre ?? screen.toWorld({x: canvas.clientWidth / 2, y: canvas.clientHeight / 2});
    const way = pointed ? {x: pointed.x - centre.x, y: pointed.y - centre.y} : stick;
    const input = this.input;
    input.fire = keys.held('Mouse0') || pad.held('RT') || Math.hypot(thumb.x, thumb.y) > fireTilt;
    input.carve = this.touch.dig.takeHeld() || keys.held('Mouse2') || pad.held('LT');
    // Every change is sent and recorded, so the aim is exact and the target moves only when they count.
    const degrees = pointed || isTilted ? Math.atan2(way.y, way.x) * 180 / Math.PI : input.aimDegrees;
    input.aimDegrees = input.fire ? degrees : Math.round(degrees);
    if (!input.carve) return;
    const radians = degrees * Math.PI / 180;
    const reach = self?.size.y ?? 0;
    input.target = pointed ?? {x: centre.x + reach * Math.cos(radians), y: centre.y + reach * Math.sin(radians)};
  }

  /** Returns whether a menu is open. */
  private steerMenu(): boolean {
    const {pad} = this.devices;
    const choices = this.conversation.choices;
    if (choices.length === 0) return false;
    if (pad.pressed('Up') || pad.pressed('Down')) this.conversation.step(pad.axis('Up', 'Down'));
    if (pad.pressed('A')) choices.find(choice => choice === document.activeElement)?.click();
    if (pad.pressed('B')) this.conversation.closeMenu();
    return true;
  }

  private pick(place: number): void {
    const choices = this.conversation.choices;
    if (choices.length > 0) return choices[place]?.click();
    this.input.weapon = this.weapons[place] ?? this.input.weapon;
  }

  private turnWeapon(by: number): void {
    this.input.weapon = this.weapons.at((this.weapons.indexOf(this.input.weapon) + by) % this.weapons.length) ??
      this.input.weapon;
  }

  private showWeapons(self: Character, generation: number): void {
    const {client, screen} = this.devices;
    if (this.weaponsShown !== `${generation} ${self.weapons}`) {
      this.weaponsShown = `${generation} ${self.weapons}`;
      const all = client.weapons();
      this.weapons = [...all.keys()].filter(index => all[index].selectable && self.weapons >> BigInt(index) & 1n);
      byId('weapons').replaceChildren(...this.weapons.map(index => {
        const button = make('button', '', screen.weaponIcon(index), all[index].name);
        button.onpointerdown = () => this.input.weapon = index;
        return button;
      }));
    }
    if (!this.weapons.includes(this.input.weapon)) this.input.weapon = self.weapon;
    for (const [place, button] of [...byId('weapons').children].entries()) {
      const pressed = String(this.weapons[place] === self.weapon);
      if (button.getAttribute('aria-pressed') !== pressed) button.setAttribute('aria-pressed', pressed);
    }
  }
}
