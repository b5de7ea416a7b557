---@meta
-- The rules' API, for editors that use the Lua language server. Keep a copy in the folder that you edit.
-- Units are pixels, seconds and degrees; y grows downwards. A place is a centre unless it has a width.

---@class rubble
rubble = {}

---Numbers, strings, booleans and tables of them, which outlive restarts, edited rules and changes of level.
---@type table
rubble.state = {}

---A body that walks. A player may control it, or the rules.
---@class rubble.Character
---@field id integer
---@field name string? Its attribute `name`, or else its player's.
---@field player string? Who controls it.
---@field x integer
---@field y integer
---@field vx integer
---@field vy integer
---@field alive boolean
---@field health integer
---@field team integer From 1, or 0 in a match without teams.
---@field grounded boolean
---@field riding integer? The id of the seesaw or prop that they stand on.
---@field frozen boolean
---@field aim number 0 is right and -90 is up.
---@field weapon string
---@field rope_x integer? Where their rope holds, if they hang from one.
---@field rope_y integer?
---@field rope_length number?
---@field mounted true? It is seated on `riding`.

---With a character, a player has its fields too, but for `id` and `player`.
---@class rubble.Player : rubble.Character
---@field name string
---@field account string The same whenever this person comes.
---@field bot true? The server plays for them.
---@field character integer? The one that they control.
---@field score integer
---@field deaths integer

---@class rubble.Input
---@field move -1|0|1
---@field climb -1|0|1 -1 is up.
---@field jump boolean
---@field fire boolean
---@field carve boolean
---@field aim number
---@field weapon string? Nil if they ask for one that does not exist.
---@field target_x integer Where they would carve.
---@field target_y integer

---A crate, an enemy, or an entity of one of the scenario's kinds.
---@class rubble.Prop
---@field id integer
---@field name string Empty unless the level names it.
---@field class string "crate", "enemy", or the name of its kind.
---@field x number
---@field y number
---@field vx number
---@field vy number
---@field angle number
---@field health integer? Only enemies have any.
---@field carrier string? The player that it is attached to.
---@field attached_to integer? The id of the body that it is attached to.

---@class rubble.Joint
---@field id integer
---@field name string Empty unless the level names it.
---@field kind "hinge"|"rope"|"weld"|"spring"|"slider"
---@field x1 number
---@field y1 number
---@field x2 number
---@field y2 number

---An object of the map or the scenario, as its author left it.
---@class rubble.Object
---@field id integer Tiled's, or 0.
---@field name string
---@field class string In lower case.
---@field layer string
---@field shape "rectangle"|"ellipse"|"capsule"|"point"|"polygon"|"polyline"|"text"
---@field x number Its top left corner, or the origin of its points.
---@field y number
---@field width number
---@field height number
---@field rotation number
---@field points {x: number, y: number}[]? Of a polygon or a polyline, in the world.
---@field properties table<string, any>
---@field entity integer? The id of the prop that it became, while that exists.

---@class rubble.Seesaw
---@field id integer
---@field name string
---@field x number Its pivot.
---@field y number
---@field angle number
---@field speed number In degrees a second.

---@class rubble.Projectile
---@field id integer
---@field weapon string
---@field by string?
---@field x number
---@field y number
---@field vx number
---@field vy number

---@class rubble.Zone
---@field id integer? Of one that the rules added.
---@field name string
---@field x integer The top left corner of the box around it.
---@field y integer
---@field width integer
---@field height integer

---@class rubble.Level
---@field name string
---@field x integer Its top left corner.
---@field y integer
---@field width integer
---@field height integer
---@field tile_width integer
---@field tile_height integer

---@class rubble.Round
---@field number integer From 1.
---@field over boolean True in the pause before the next.
---@field tick integer Counted from the start of the match, 60 a second.
---@field wind integer
---@field team_scores integer[]

---@class rubble.RayHit
---@field kind "terrain"|"solid"|"tile"|"seesaw"|"prop"|"piece"|"player"|"character"
---@field x number
---@field y number
---@field normal_x number
---@field normal_y number
---@field player string?
---@field character integer?
---@field prop integer?
---@field seesaw integer?
---@field piece integer?
---@field column integer? Of a tile.
---@field row integer?

---A hit or a death, of either a character or a prop.
---@class rubble.Harm
---@field character integer?
---@field player string?
---@field prop integer?
---@field by string?
---@field x integer
---@field y integer
---@field hit_points integer? Of a hit.
---@field weapon string? In before_hit, if a weapon does it.

---Either a character or a prop, in a zone.
---@class rubble.Visit
---@field character integer?
---@field zone string
---@field zone_id integer? Of one that the rules added.
---@field player string?
---@field prop integer?

---Ground that has come loose.
---@class rubble.Piece
---@field id integer
---@field x number Its centre of mass when it came loose.
---@field y number
---@field vx number
---@field vy number
---@field angle number
---@field pixels integer

---@class rubble.Explosion
---@field x integer
---@field y integer
---@field weapon string
---@field by string?

---@class rubble.Carve
---@field x integer
---@field y integer
---@field by string?
---@field pixels table<string, integer> By the name of each material that went; "" for terrain with none.

---@class rubble.BrokenTile
---@field tile integer As `rubble.tile` gives it.
---@field x integer Where it lay.
---@field y integer
---@field by string?
---@field piece integer? The one that it had fallen with.

---@class rubble.Strain
---@field x integer The middle of the crack.
---@field y integer
---@field pixels integer Of the ground that will fall.
---@field by string?

---@class rubble.Collapse
---@field piece integer A small one has crumbled already.
---@field x integer
---@field y integer
---@field pixels integer
---@field by string?

---A player's name, or an entity's id.
---@alias rubble.Target string|integer

---Points as `{x = 1, y = 2}` or `{1, 2}`, or else their coordinates in turn.
---@alias rubble.Points {x: number, y: number}[]|number[][]|number[]

---Hook: a round has begun.
---@param round integer
function rubble.on_start(round) end

---Hook: in place of `on_start`, a saved world goes on and this file has been run afresh. Only `rubble.state` was kept.
function rubble.on_load() end

---Hook: everything has moved for this tick. It is also called between rounds.
---@param tick integer
function rubble.on_tick(tick) end

---Hook: the round has ended.
---@param winner string? Nil for a draw.
function rubble.on_end(winner) end

---Hook: a player has joined.
---@param player string
function rubble.on_join(player) end

---Hook: a player has left.
---@param player string
function rubble.on_leave(player) end

---Hook: a player has come to life, on joining, after a death or in a new round.
---@param player string
---@param character integer
function rubble.on_spawn(player, character) end

---Hook: a player's controls have changed, and have not yet acted. Frozen and dead players have them too.
---@param player string
---@param input rubble.Input
---@param previous rubble.Input
function rubble.on_input(player, input, previous) end

---Hook: a character has fired.
---@param player string? Who controls it.
---@param weapon string
---@param character integer
function rubble.on_fire(player, weapon, character) end

---Hook: a character or an enemy has lost health.
---@param hit rubble.Harm
function rubble.on_hit(hit) end

---Hook: a character or an enemy has died, or a prop has fallen out of the world.
---@param death rubble.Harm
function rubble.on_death(death) end

---Hook: a tile has broken.
---@param column integer
---@param row integer
---@param layer string
---@param broken rubble.BrokenTile
function rubble.on_tile_broken(column, row, layer, broken) end

---Hook: a weapon with a radius has gone off. The hooks for what it did follow.
---@param explosion rubble.Explosion
function rubble.on_explosion(explosion) end

---Hook: a tool, a weapon or a call has taken terrain from the ground or from pieces.
---@param carve rubble.Carve
function rubble.on_carve(carve) end

---Hook: under `terrain.stress`, ground will crack here in a second, unless it is propped.
---@param strain rubble.Strain
function rubble.on_strain(strain) end

---Hook: ground has come loose.
---@param collapse rubble.Collapse
function rubble.on_collapse(collapse) end

---Hook: the centre of a living character or of a prop has come into a zone.
---@param visit rubble.Visit
function rubble.on_enter(visit) end

---Hook: it has moved out, died or gone.
---@param visit rubble.Visit
function rubble.on_exit(visit) end

---Hook: a player has sent a command. Chat is the command "say", with `args.text`.
---@param player string
---@param name string
---@param args table<string, any> Whatever their client chose to send.
---@return boolean? shown False keeps a line of chat from being shown.
function rubble.on_command(player, name, args) end

---Hook: the backend has sent a signal.
---@param name string
---@param args table<string, any>
function rubble.on_signal(name, args) end

---Hook: an entity of one of the scenario's kinds has begun to touch a living character or another prop.
---@param id integer
---@param other rubble.Target
---@param character integer? The id of `other`, if that is a character.
function rubble.on_touch(id, other, character) end

---Hook: they have parted, or one of them has died or gone.
---@param id integer
---@param other rubble.Target
---@param character integer?
function rubble.on_untouch(id, other, character) end

---Hook: a character is about to fire. While it is forbidden, it asks again in each tick.
---@param player string? Who controls it.
---@param character integer
---@param weapon string
---@return boolean? allowed False forbids it.
function rubble.before_fire(player, weapon, character) end

---Hook: a character is about to dig.
---@param player string? Who controls it.
---@param character integer
---@param x integer
---@param y integer
---@return boolean? allowed False forbids it.
function rubble.before_carve(player, x, y, character) end

---Hook: a character or an enemy is about to lose health.
---@param hit rubble.Harm
---@return number|boolean|nil hit_points A number replaces them, and false forbids the hit and its knockback.
function rubble.before_hit(hit) end

---Removes a disc of terrain.
---@param x number
---@param y number
---@param radius number
---@param by? rubble.Target Who gets the credit.
---@return boolean changed
function rubble.carve(x, y, radius, by) end

---Adds a disc of terrain.
---@param x number
---@param y number
---@param radius number
---@return boolean changed
function rubble.fill(x, y, radius) end

---Breaks the breakable tiles in a cell, or in a block of cells.
---@param column integer
---@param row integer
---@param columns? integer
---@param rows? integer
---@return integer broken
function rubble.shatter(column, row, columns, rows) end

---Sets a weapon off at once.
---@param weapon string
---@param x number
---@param y number
---@param by? rubble.Target The player who gets the credit.
function rubble.explode(weapon, x, y, by) end

---Launches one projectile.
---@param weapon string
---@param x number
---@param y number
---@param vx number
---@param vy number
---@param by? rubble.Target The player who gets the credit, and whom it passes through.
---@param keys? table<string, number|boolean|string> Any of the weapon's keys, for this shot alone.
---@return integer? id Nil if too many are in flight.
function rubble.shoot(weapon, x, y, vx, vy, by, keys) end

---The first thing on a line, debris aside.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param ignored? rubble.Target A player to pass through.
---@return rubble.RayHit?
function rubble.cast_ray(x1, y1, x2, y2, ignored) end

---Makes a prop.
---@param class string One of the scenario's kinds, or "crate" or "enemy" for a box.
---@param x number
---@param y number
---@param width? number Stretches a kind's shape. A box is otherwise the size of a tile.
---@param height? number
---@return integer? id Nil if there are too many props, in the level or in that place.
function rubble.spawn(class, x, y, width, height) end

---Removes a character, a prop or a projectile.
---@param id integer
---@return boolean found
function rubble.remove(id) end

---Puts a living character at the nearest free place, at rest, or a prop exactly there.
---@param target rubble.Target
---@param x number
---@param y number
---@return boolean moved
function rubble.move(target, x, y) end

---A frozen player's controls do nothing. A new round thaws everyone.
---@param player rubble.Target
---@param frozen boolean
---@return boolean found
function rubble.freeze(player, frozen) end

---Adds to the velocity of a living character or a prop.
---@param target rubble.Target
---@param vx number
---@param vy number
---@return boolean found
function rubble.push(target, vx, vy) end

---Hits a living character or an enemy as a weapon would.
---@param target rubble.Target
---@param hit_points number
---@param by? rubble.Target
---@return boolean found
function rubble.hurt(target, hit_points, by) end

---Sets the health of a living character or an enemy.
---@param target rubble.Target
---@param health number
---@return boolean found
function rubble.set_health(target, health) end

---In order of joining.
---@return rubble.Player[]
function rubble.players() end

---@param player string
---@return rubble.Player?
function rubble.player(player) end

---Makes a character that nobody controls, at the nearest free place or else at a spawn. It does not respawn.
---@param options? {x: number?, y: number?, name: string?, team: integer?, health: integer?}
---@return integer? id Nil if the rules have made 1,024.
function rubble.spawn_character(options) end

---@param id rubble.Target Or the player who controls it.
---@return rubble.Character?
function rubble.character(id) end

---@return rubble.Character[] characters Oldest first.
function rubble.characters() end

---Gives a player a character to control, or with nil none. It joins their team.
---@param player string
---@param id integer?
---@return boolean
function rubble.control(player, id) end

---Holds the controls of a character that nobody controls. What is left out is off, but the aim and weapon stay.
---@param id integer
---@param input rubble.Input|table?
---@return boolean
function rubble.drive(id, input) end

---Sends a character that nobody controls to a point, by walking, jumping, climbing and swimming. Without one, stops it.
---@param id integer
---@param x? number
---@param y? number
---@return boolean
function rubble.go_to(id, x, y) end

---Hook: a character has got to where `go_to` sent it, or as near as there is a way.
---@param id integer
---@param reached boolean
function rubble.on_arrive(id, reached) end

---Adds a player that the server plays. It joins in the next tick.
---@param name? string
---@return string? name Nil if the name is taken or the match is full.
function rubble.add_bot(name) end

---Lets a bot leave, in the next tick.
---@param name string
---@return boolean
function rubble.remove_bot(name) end

---Seats a character on a solid body, with its centre at a point of that body's frame. Without one, lets it go.
---@param id rubble.Target
---@param body? integer
---@param dx? number
---@param dy? number
---@return boolean
function rubble.mount(id, body, dx, dy) end

---@return rubble.Prop[]
function rubble.props() end

---@param id integer
---@return rubble.Prop?
function rubble.prop(id) end

---@return rubble.Seesaw[]
function rubble.seesaws() end

---@return rubble.Projectile[]
function rubble.projectiles() end

---@return rubble.Zone[]
function rubble.zones() end

---@return rubble.Level
function rubble.level() end

---@return rubble.Round
function rubble.round() end

---@return rubble.Piece[]
function rubble.pieces() end

---@param x number
---@param y number
---@return string? name Of the ground or a piece there: "" if it has no material, and nil in the open.
function rubble.material_at(x, y) end

---@return integer steps Those of this tick that remain.
function rubble.steps_left() end

---Calls a function once. Timers go on into the next round.
---@param seconds number
---@param callback function
---@return integer timer
function rubble.after(seconds, callback) end

---Calls a function at an interval, until it is cancelled.
---@param seconds number
---@param callback function
---@return integer timer
function rubble.every(seconds, callback) end

---@param timer integer?
---@return boolean was_running
function rubble.cancel(timer) end

---@param player string
---@param score integer
---@return boolean found
function rubble.set_score(player, score) end

---@param team integer
---@param score integer
function rubble.set_team_score(team, score) end

---The push to the right on projectiles that feel wind, in pixels a second squared, until the next round.
---@param wind number
function rubble.set_wind(wind) end

---@param winner? string Any text; nil for a draw.
function rubble.end_round(winner) end

---Shows every client a value until it changes.
---@param key string
---@param value number|string|boolean|nil Nil removes it.
function rubble.publish(key, value) end

---@param text string
---@param player? string Without one, it goes to everybody.
function rubble.message(text, player) end

---Sets an attribute of a player or an entity.
---@param target rubble.Target
---@param key string
---@param value number|string|boolean|nil Nil removes it.
---@param options? {to?: "all"|"team"|"owner"|"server", owner?: string} Audience and owner; both are kept.
---@return boolean found
function rubble.set(target, key, value, options) end

---@param target rubble.Target
---@param key string
---@return any value A number, a string, a boolean or nil.
function rubble.get(target, key) end

---Asks a player to choose. The answer is the command `name`, with the chosen string as `args.choice`.
---@param player string
---@param name string
---@param title string
---@param choices string[] With none, their menu closes.
---@return boolean found
function rubble.menu(player, name, title, choices) end

---Sends the backend a line of JSON.
---@param name string
---@param data table
function rubble.report(name, data) end

---Chooses what is played after this round.
---@param name string A scenario or a map in the server's `--level-dir`.
function rubble.next_level(name) end

---Writes its arguments to the server's log, with the contents of tables.
---@param ... any
function rubble.log(...) end

---@param player rubble.Target
---@param team integer
---@return boolean found
function rubble.set_team(player, team) end

---Gives a player the only weapons that they may hold, until they leave.
---@param player rubble.Target
---@param names string[]? Nil gives back the usual ones.
---@return boolean found
function rubble.set_weapons(player, names) end

---Changes one player's `character` settings, and `gravity_scale`, until they leave.
---@param player rubble.Target
---@param settings table<string, number>? Those that are left out stay as they are. Nil resets all.
---@return boolean found
function rubble.tune(player, settings) end

---Hangs a living character from a point, or without one lets them go.
---@param player rubble.Target
---@param x? number
---@param y? number
---@return boolean done
function rubble.rope(player, x, y) end

---Not for a prop that is static or attached.
---@param id integer
---@param vx number
---@param vy number
---@param spin? number In degrees a second.
---@return boolean done
function rubble.set_velocity(id, vx, vy, spin) end

---Makes a prop go with a living character or another body. Meanwhile it is not solid.
---@param id integer
---@param target rubble.Target
---@param dx? number From the target's centre.
---@param dy? number
---@return boolean done
function rubble.attach(id, target, dx, dy) end

---@param id integer
---@return boolean was_attached
function rubble.detach(id) end

---What an entity of one of the scenario's kinds touches now.
---@param id integer
---@return rubble.Target[]
function rubble.touching(id) end

---Joins two bodies at a point. A rope or a spring runs there from the centre of `a`.
---@param kind "hinge"|"rope"|"weld"|"spring"|"slider"
---@param a integer
---@param b integer? Nil is the ground.
---@param x number
---@param y number
---@param options? table<string, number> The properties of a joint object, and `from_x`, `from_y` and `angle`.
---@return integer? id Nil if a body has gone, or there are too many joints.
function rubble.join(kind, a, b, x, y, options) end

---@param id integer
---@return boolean found
function rubble.unjoin(id) end

---Drives a hinge or a slider. A speed of 0 brakes it, and a force of 0 frees it.
---@param joint integer
---@param speed number Degrees or px a second, of its first body against its second.
---@param force? number In the weights of a crate. By default it stays as it was.
---@return boolean done
function rubble.set_motor(joint, speed, force) end

---Turns a prop that is not attached, at once.
---@param id integer
---@param degrees number Clockwise.
---@return boolean done
function rubble.set_angle(id, degrees) end

---Adds a rectangular zone for this round. It needs a `width` and a `height`, and may have `name`, `x`, `y`,
---`gravity_scale`, `drag`, `buoyancy`, `climb` and `draw`.
---@param zone table<string, number|boolean|string>
---@return integer? id Nil if there are too many.
function rubble.add_zone(zone) end

---@param id integer
---@param changes table<string, number|boolean|string> Any of the keys of `add_zone`.
---@return boolean found
function rubble.set_zone(id, changes) end

---@param id integer
---@return boolean found
function rubble.remove_zone(id) end

---@return rubble.Joint[]
function rubble.joints() end

---@param class? string
---@return rubble.Object[]
function rubble.objects(class) end

---Whether there is terrain, a solid or a standing tile at a point.
---@param x number
---@param y number
---@return boolean
function rubble.solid_at(x, y) end

---@param column integer
---@param row integer
---@param layer? string
---@return integer? tile Tiled's global id, or nil for an empty cell.
function rubble.tile(column, row, layer) end

---@param column integer
---@param row integer
---@param tile integer? Nil or 0 empties the cell, with no debris.
---@param layer? string
---@return boolean changed
function rubble.set_tile(column, row, tile, layer) end

---@param points rubble.Points
---@param by? rubble.Target Who gets the credit.
---@return boolean changed
function rubble.carve_polygon(points, by) end

---@param points rubble.Points
---@param options? string|integer|{material: string?, color: string|integer?} Or only a colour, such as "#8b5a2b".
---@return boolean changed
function rubble.fill_polygon(points, options) end

---Hook: a round is about to begin. It has 200 times a tick's steps to build the ground, and nothing falls meanwhile.
---@param seed integer Another in each round.
function rubble.on_generate(seed) end

---Smooth noise from -1 to 1, whose features are about 1 apart. It is 0 where x and y are both whole.
---@param x number
---@param y? number
---@param seed? integer
---@return number
function rubble.noise(x, y, seed) end

---Removes the terrain of an area wherever a field of noise lies from `from` to `to`.
---@param options {x: number?, y: number?, width: number?, height: number?, scale: number?, seed: integer?,
---from: number?, to: number?}
---@return boolean changed
function rubble.carve_noise(options) end

---Fills it there.
---@param options table As for carve_noise, and `material`, `color` and `only_ground`.
---@return boolean changed
function rubble.fill_noise(options) end

---Sets rows of tiles, in reading order from a cell.
---@param column integer
---@param row integer
---@param columns integer
---@param tiles integer[] Tiled's global ids, or 0 for none.
---@param layer? string
---@return integer changed
function rubble.set_tiles(column, row, columns, tiles, layer) end

---Directs a player's camera, or with nil everyone's. With no table, it is the usual one again.
---@param player string?
---@param camera? {follow: rubble.Target?, x: number?, y: number?, zoom: number?, shake: number?}
---@return boolean found
function rubble.camera(player, camera) end

---Writes a line over a player, a character, a prop, a piece, a seesaw or a projectile. Nil removes it.
---@param target rubble.Target
---@param text string|number|nil
---@param options? {color: string|integer?, to: string?}
---@return boolean found
function rubble.label(target, text, options) end

---Shows a player a panel, or with nil everyone, until it is replaced. A spec of nil removes it.
---@param player string?
---@param name string
---@param spec table? A tree of {type = "text", "bar", "image", "button", "row", "column" or "grid", ...}.
---@return boolean found
function rubble.panel(player, name, spec) end

---Plays one of the scenario's sounds, or a stock one. Without a place, it is as loud everywhere.
---@param name string
---@param options? {x: number?, y: number?, to: string?, volume: number?}
---@return boolean found False if the player `to` has gone.
function rubble.sound(name, options) end

---Plays one of the scenario's effects once, or the built-in "text".
---@param name string
---@param x number
---@param y number
---@param options? {text: string|number?, color: string|integer?, to: string?}
---@return boolean found False if the player `to` has gone.
function rubble.effect(name, x, y, options) end
