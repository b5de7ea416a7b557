#include <algorithm>
#include <cstring>

#include "common/core/compression.h"
#include "common/core/error.h"
#include "common/protocol/flat.h"
#include "common/protocol/level_check.h"
#include "common/protocol/setup_codec.h"
#include "common/world/setting_fields.h"
#include "schema/level_generated.h"

namespace rubble {
namespace {

namespace stored = fb::level;

constexpr flatbuffers::uoffset_t max_setup_depth = 16;
constexpr flatbuffers::uoffset_t max_setup_tables = 2'000'000;

template <typename Owner>
const Field<Owner>* known_field(std::span<const Field<Owner>> fields, std::string_view key) {
    const auto found = std::ranges::find(fields, key, &Field<Owner>::key);
    return found == fields.end() ? nullptr : &*found;
}

/// Copies a Setup out as it is; level_check.h then judges the copy.
class SetupDecoder {
public:
    SetupDecoder(ByteView frame, std::size_t max_bytes)
        : bytes_(decompress(frame, max_bytes)), budget_(bytes_.size()) {}

    Level level() { return take(*verified_setup().level()); }

    Assets assets() {
        const auto& root = flat::verified<stored::Assets>(bytes_, "what an edit adds");
        return {take_each(root.pictures()), take_each(root.props())};
    }

    MatchSetup setup() {
        const stored::Setup& root = verified_setup();
        MatchSetup setup{std::make_shared<const Level>(take(*root.level())), {}, root.seed()};
        take_fields(setting_fields(), root.settings(), setup.settings);
        setup.settings.weapons = take_each(root.weapons());
        if (root.rules() != nullptr) setup.rules = take(*root.rules());
        return setup;
    }

private:
    const stored::Setup& verified_setup() const {
        flatbuffers::Verifier verifier(bytes_.data(), bytes_.size(), max_setup_depth, max_setup_tables);
        if (!stored::VerifySetupBuffer(verifier)) throw InputError("the level's data is malformed");
        return *stored::GetSetup(bytes_.data());
    }

    /// Many tables may point at one vector, which would let a small file ask for any amount of memory.
    void spend(std::size_t bytes) {
        if (bytes > budget_) throw InputError("the level's data refers to more bytes than it has");
        budget_ -= bytes;
    }

    static Vec2 plain(const stored::Point* p) { return {p->x(), p->y()}; }
    static Pixel plain(const stored::Pixel* p) { return {p->x(), p->y()}; }
    static Rect plain(const stored::Rect* r) { return {r->x(), r->y(), r->width(), r->height()}; }
    static Color plain(const stored::Color* c) { return {c->red(), c->green(), c->blue(), c->alpha()}; }
    static Sprite plain(const stored::Sprite* s) {
        return {s->picture(),
                plain(&s->source()),
                {s->flip_horizontal(), s->flip_vertical(), s->flip_diagonal()}};
    }

    static AnimationFrame plain(const stored::AnimationFrame* f) {
        return {plain(&f->sprite()), f->duration_ms()};
    }
    static JointEnd plain(const stored::JointEnd* end) {
        return {static_cast<JointHolder>(end->holder()), end->index(), plain(&end->point()),
                plain(&end->ground_pixel())};
    }

    template <typename Struct>
    static auto maybe(const Struct* value) -> std::optional<decltype(plain(value))> {
        if (value == nullptr) return std::nullopt;
        return plain(value);
    }

    std::string text(const flatbuffers::String* string) {
        spend(flatbuffers::VectorLength(string));
        return flatbuffers::GetString(string);
    }

    template <typename Number>
    std::vector<Number> numbers(const flatbuffers::Vector<Number>* list) {
        if (list == nullptr) return {};
        spend(list->size() * sizeof(Number));
        return {list->data(), list->data() + list->size()};
    }

    template <typename Struct>
    auto structs(const flatbuffers::Vector<const Struct*>* list)
        -> std::vector<decltype(plain(list->Get(0)))> {
        spend(flatbuffers::VectorLength(list) * sizeof(Struct));
        return flat::read_list(list, SIZE_MAX, [](const Struct& item) { return plain(&item); });
    }

    using SettingList = flatbuffers::Vector<flatbuffers::Offset<stored::Setting>>;

    template <typename Owner>
    void take_fields(std::span<const Field<Owner>> fields, const SettingList* list, Owner& owner) {
        for (const Field<Owner>& field : fields) {
            if (field.value_when_missing) field.set(owner, *field.value_when_missing);
        }
        for (const Override& setting : take_each(list)) {
            if (const auto* field = known_field(fields, setting.key)) field->set(owner, setting.value);
        }
    }

    std::vector<Override> take_overrides(const SettingList* list) {
        std::vector<Override> overrides = take_each(list);
        std::erase_if(overrides,
                      [](const Override& one) { return known_field(setting_fields(), one.key) == nullptr; });
        return overrides;
    }

    Override take(const stored::Setting& setting) { return {text(setting.key()), setting.value()}; }

    std::pair<std::string, std::string> take(const stored::Module& from) {
        return {text(from.name()), text(from.source())};
    }

    Script take(const stored::Rules& from) {
        const auto modules = take_each(from.modules());
        return {text(from.name()), text(from.source()), {modules.begin(), modules.end()}};
    }

    Weapon take(const stored::Weapon& from) {
        Weapon weapon(text(from.name()));
        take_fields(weapon_fields(), from.settings(), weapon);
        weapon.fragment = text(from.fragment());
        return weapon;
    }

    Mask take(const stored::Mask& from) {
        const Rect area = plain(from.area());
        check_mask_area(area);
        const auto across = [](int pixels) {
            return static_cast<std::size_t>(pixels + chunk_side_px - 1) / chunk_side_px;
        };
        const std::size_t chunks = across(area.width) * across(area.height);
        if (from.rows()->size() != chunks * chunk_side_px)
            throw InputError("a mask's bits do not fill its area");
        spend(chunks * sizeof(Chunk));
        Mask mask(area);
        for (std::size_t index = 0; index < chunks; ++index) {
            Chunk chunk;
            std::memcpy(chunk.data(), from.rows()->Data() + index * sizeof(Chunk), sizeof(Chunk));
            mask.set_chunk(index, chunk);
        }
        return mask;
    }

    Polygon take(const stored::Polygon& from) { return structs(from.points()); }

    Picture take(const stored::Picture& from) {
        return {from.width(), from.height(), numbers(from.png()), maybe(from.color_key())};
    }

    TileKind take(const stored::TileKind& from) {
        return {plain(from.sprite()),
                plain(from.box()),
                take(*from.shape()),
                take(*from.opaque()),
                take_overrides(from.overrides()),
                from.material(),
                structs(from.frames()),
                from.gid()};
    }

    Figure take(const stored::Figure& from) {
        return {plain(from.origin()),     from.angle_deg(),       maybe(from.sprite()),
                plain(from.box_corner()), plain(from.box_size()), structs(from.outline()),
                plain(from.color()),      from.animation()};
    }

    Layer take(const stored::Layer& from) {
        return {
            .name = text(from.name()),
            .kind = static_cast<LayerKind>(from.kind()),
            .role = static_cast<Role>(from.role()),
            .visible = from.visible(),
            .opacity = from.opacity(),
            .tint = plain(from.tint()),
            .parallax = plain(from.parallax()),
            .repeat_x = from.repeat_x(),
            .repeat_y = from.repeat_y(),
            .offset = plain(from.offset()),
            .grid = plain(from.grid()),
            .cells = numbers(from.cells()),
            .figures = take_each(from.figures()),
            .decor = from.decor() <= stored::Decor::MAX ? static_cast<Decor>(from.decor()) : Decor::plain};
    }

    BodyShape take(const stored::BodyShape& from) {
        return {take_each(from.parts()), take_each(from.figures())};
    }

    SeesawDefinition take(const stored::Seesaw& from) {
        return {.name = text(from.name()),
                .mode = static_cast<SeesawMode>(from.mode()),
                .pivot = plain(from.pivot()),
                .angle_deg = from.angle_deg(),
                .shape = take(*from.shape()),
                .path = structs(from.path()),
                .path_loops = from.path_loops(),
                .travel_px_per_s = from.travel_px_per_s(),
                .weight = from.weight(),
                .overrides = take_overrides(from.overrides()),
                .hits_ground = from.hits_ground(),
                .material = from.material()};
    }

    PropDefinition take(const stored::Prop& from) {
        return {.name = text(from.name()),
                .kind = static_cast<PropClass>(from.kind()),
                .centre = plain(from.centre()),
                .angle_deg = from.angle_deg(),
                .shape = take(*from.shape()),
                .weight = from.weight(),
                .friction = from.friction(),
                .health = from.health(),
                .material = from.material(),
                .user_kind = from.user_kind()};
    }

    static Spawn take(const stored::Spawn& from) { return {plain(from.centre()), from.team()}; }

    Zone take(const stored::Zone& from) {
        return {text(from.name()), structs(from.outline()), from.gravity_scale(),
                from.drag(),       from.buoyancy(),         from.climb(),
                from.drawn()};
    }

    JointDefinition take(const stored::Joint& from) {
        return {text(from.name()),  static_cast<JointKind>(from.kind()),
                plain(from.a()),    plain(from.b()),
                plain(from.axis()), from.length_px(),
                from.break_force(), from.motor_speed(),
                from.motor_force(), from.stiffness_hz(),
                from.damping(),     from.lower_limit(),
                from.upper_limit()};
    }

    Material take(const stored::Material& from) {
        return {text(from.name()),  from.health(),    from.hardness(),       from.friction(),
                from.bounce(),      from.density(),   maybe(from.texture()), maybe(from.color()),
                maybe(from.edge()), from.edge_size(), from.strength(),       from.loose()};
    }

    EntityKind take(const stored::EntityKind& from) {
        return {text(from.name()),
                static_cast<KindBody>(from.body()),
                plain(from.size()),
                take(*from.shape()),
                from.weight(),
                from.friction(),
                from.material(),
                from.front(),
                from.sheet() != nullptr ? std::optional(take(*from.sheet())) : std::nullopt,
                from.health(),
                from.upright()};
    }

    Clip take(const stored::Clip& from) {
        return {static_cast<ClipUse>(from.use()), structs(from.frames()), text(from.name())};
    }

    SpriteSheet take(const stored::SpriteSheet& from) {
        return {static_cast<SheetUse>(from.use()), text(from.name()), plain(from.origin()), from.scale(),
                take_each(from.clips())};
    }

    DisplayItem take(const stored::DisplayItem& from) { return {text(from.key()), text(from.label())}; }

    Property take(const stored::Property& from) {
        if (from.text() != nullptr) return {text(from.name()), text(from.text())};
        if (const auto flag = from.flag()) return {text(from.name()), *flag};
        if (const auto integer = from.integer()) return {text(from.name()), published_integer(*integer)};
        return {text(from.name()), from.number()};
    }

    LevelObject take(const stored::Object& from) {
        return {from.id(),
                text(from.name()),
                text(from.class_name()),
                text(from.layer()),
                static_cast<ObjectShape>(from.shape()),
                plain(from.position()),
                plain(from.size()),
                from.rotation_deg(),
                structs(from.points()),
                take_each(from.properties()),
                from.prop()};
    }

    CustomControl take(const stored::Control& from) {
        return {text(from.name()), text(from.key()), text(from.label()), from.button()};
    }

    SoundClip take(const stored::Sound& from) {
        const Bytes steps = numbers(from.steps());
        const std::size_t count = steps.size() / 2;
        SoundClip sound{text(from.name()), from.sample_rate(), std::vector<std::int16_t>(count)};
        std::int16_t sample = 0;
        for (std::size_t index = 0; index < count; ++index) {
            sample = static_cast<std::int16_t>(sample + (steps[index] | steps[count + index] << 8));
            sound.samples[index] = sample;
        }
        return sound;
    }

    EffectSheet take(const stored::Effect& from) {
        return {text(from.name()), structs(from.frames()), from.scale()};
    }

    PanelPicture take(const stored::PanelPicture& from) {
        return {text(from.name()), structs(from.frames())};
    }

    Presentation take(const stored::Presentation& from) {
        Presentation presentation{
            .title = text(from.title()),
            .help = text(from.help()),
            .icon = from.icon(),
            .team_names =
                flat::read_list(from.team_names(), max_teams, [&](const auto& name) { return text(&name); }),
            .team_colors = structs(from.team_colors()),
            .controls = take_each(from.controls()),
            .sounds = take_each(from.sounds()),
            .effects = take_each(from.effects()),
            .pictures = take_each(from.pictures())};
        for (std::size_t bit = 0; bit < hud_parts.size(); ++bit)
            presentation.hud.*hud_parts[bit].second = (from.hidden() >> bit & 1) == 0;
        return presentation;
    }

    Level take(const stored::Level& from) {
        return {.name = text(from.name()),
                .bounds = plain(from.bounds()),
                .tile_width = from.tile_width(),
                .tile_height = from.tile_height(),
                .background = maybe(from.background()),
                .parallax_origin = plain(from.parallax_origin()),
                .draws_leftwards = from.draws_leftwards(),
                .draws_upwards = from.draws_upwards(),
                .object_count = from.object_count(),
                .pictures = take_each(from.pictures()),
                .tile_kinds = take_each(from.tile_kinds()),
                .layers = take_each(from.layers()),
                .terrain = take(*from.terrain()),
                .solid = take(*from.solid()),
                .seesaws = take_each(from.seesaws()),
                .props = take_each(from.props()),
                .spawns = take_each(from.spawns()),
                .zones = take_each(from.zones()),
                .platforms = from.platforms() != nullptr ? take(*from.platforms()) : Mask(),
                .anchors = take_each(from.anchors()),
                .joints = take_each(from.joints()),
                .materials = take_each(from.materials()),
                .ground_materials = {take_each(from.ground_materials())},
                .kinds = take_each(from.kinds()),
                .sprite_sheets = take_each(from.sprite_sheets()),
                .display = take_each(from.display()),
                .objects = take_each(from.objects()),
                .presentation = from.presentation() != nullptr ? take(*from.presentation()) : Presentation()};
    }

    template <typename Table>
    auto take_each(const flatbuffers::Vector<flatbuffers::Offset<Table>>* list)
        -> std::vector<decltype(take(*list->Get(0)))> {
        std::vector<decltype(take(*list->Get(0)))> items;
        if (list == nullptr) return items;
        spend(list->size() * sizeof(flatbuffers::uoffset_t));
        items.reserve(list->size());
        for (const Table* table : *list) items.push_back(take(*table));
        return items;
    }

    Bytes bytes_;
    std::size_t budget_;
};

}  // namespace

MatchSetup decode_setup(ByteView bytes) {
    MatchSetup setup = SetupDecoder(bytes, max_setup_bytes).setup();
    check_setup(setup);
    return setup;
}

Level decode_level(ByteView bytes) {
    Level level = SetupDecoder(bytes, max_setup_bytes).level();
    check_level(level);
    return level;
}

Assets decode_assets(ByteView bytes) {
    Assets assets = SetupDecoder(bytes, max_assets_bytes).assets();
    check_assets(assets);
    return assets;
}

}  // namespace rubble
