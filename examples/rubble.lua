---@meta
-- The rules' API, for editors that use the Lua language server. Keep a copy in the folder that you edit.
-- Units are pixels, seconds and degrees; y grows downwards. A place is a centre unless it has a width.

---@class rubble
rubble = {}

---@class rubble.Player
---@field name string
---@field x integer
---@field y integer
---@field alive boolean
---@field health integer
---@field team integer From 1, or 0 in a match without teams.
---@field score integer
---@field deaths integer
---@field grounded boolean
---@field riding integer? The id of the seesaw or prop that they stand on.
---@field frozen boolean
---@field aim number 0 is right and -90 is up.
---@field weapon string

---@class rubble.Input
---@field move -1|0|1
---@field jump boolean
---@field fire boolean
---@field carve boolean
---@field aim number
---@field weapon string? Nil if they ask for one that does not exist.
---@field target_x integer Where they would carve.
---@field target_y integer

---@class rubble.Prop
---@field id integer
---@field name string Empty unless the level names it.
---@field class "crate"|"enemy"
---@field x number
---@field y number
---@field vx number
---@field vy number
---@field angle number
---@field health integer? Only enemies have any.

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
---@field kind "terrain"|"solid"|"tile"|"seesaw"|"prop"|"player"
---@field x number
---@field y number
---@field normal_x number
---@field normal_y number
---@field player string?
---@field prop integer?
---@field seesaw integer?
---@field column integer? Of a tile.
---@field row integer?

---A hit or a death, of either a player or a prop.
---@class rubble.Harm
---@field player string?
---@field prop integer?
---@field by string?
---@field x integer
---@field y integer
---@field hit_points integer? Of a hit.

---Either a player or a prop, in a zone.
---@class rubble.Visit
---@field zone string
---@field player string?
---@field prop integer?

---Hook: a round has begun.
---@param round integer
function rubble.on_start(round) end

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
function rubble.on_spawn(player) end

---Hook: a player's controls have changed, and have not yet acted. Frozen and dead players have them too.
---@param player string
---@param input rubble.Input
---@param previous rubble.Input
function rubble.on_input(player, input, previous) end

---Hook: a player has fired.
---@param player string
---@param weapon string
function rubble.on_fire(player, weapon) end

---Hook: a player or an enemy has lost health.
---@param hit rubble.Harm
function rubble.on_hit(hit) end

---Hook: a player or an enemy has died, or a prop has fallen out of the world.
---@param death rubble.Harm
function rubble.on_death(death) end

---Hook: a tile has broken.
---@param column integer
---@param row integer
---@param layer string
function rubble.on_tile_broken(column, row, layer) end

---Hook: the centre of a living player or of a prop has come into a zone.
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

---Removes a disc of terrain.
---@param x number
---@param y number
---@param radius number
---@return boolean changed
function rubble.carve(x, y, radius) end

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
---@param by? string The player who gets the credit.
function rubble.explode(weapon, x, y, by) end

---Launches one projectile.
---@param weapon string
---@param x number
---@param y number
---@param vx number
---@param vy number
---@param by? string The player who gets the credit, and whom it passes through.
---@return integer? id Nil if too many are in flight.
function rubble.shoot(weapon, x, y, vx, vy, by) end

---The first thing on a line, debris aside.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param ignored? string A player to pass through.
---@return rubble.RayHit?
function rubble.cast_ray(x1, y1, x2, y2, ignored) end

---Makes a box.
---@param class "crate"|"enemy"
---@param x number
---@param y number
---@param width number
---@param height number
---@return integer? id Nil if there are too many props, in the level or in that place.
function rubble.spawn(class, x, y, width, height) end

---Removes a prop.
---@param id integer
---@return boolean found
function rubble.remove(id) end

---Puts a living player at the nearest free place, at rest.
---@param player string
---@param x number
---@param y number
---@return boolean found
function rubble.move(player, x, y) end

---A frozen player's controls do nothing. A new round thaws everyone.
---@param player string
---@param frozen boolean
---@return boolean found
function rubble.freeze(player, frozen) end

---Adds to the velocity of a living player or a prop.
---@param target string|integer
---@param vx number
---@param vy number
---@return boolean found
function rubble.push(target, vx, vy) end

---Hits a living player or an enemy as a weapon would.
---@param target string|integer
---@param hit_points number
---@param by? string
---@return boolean found
function rubble.hurt(target, hit_points, by) end

---Sets the health of a living player or an enemy.
---@param target string|integer
---@param health number
---@return boolean found
function rubble.set_health(target, health) end

---In order of joining.
---@return rubble.Player[]
function rubble.players() end

---@param player string
---@return rubble.Player?
function rubble.player(player) end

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
---@param target string|integer
---@param key string
---@param value number|string|boolean|nil Nil removes it.
---@param options? {to?: "all"|"team"|"owner"|"server", owner?: string} Who is sent it, and whose the entity is.
---@return boolean found
function rubble.set(target, key, value, options) end

---@param target string|integer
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

---Writes its arguments to the server's log, as `print` would join them.
---@param ... any
function rubble.log(...) end
