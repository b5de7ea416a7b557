// All that speaks to Godot: its values, and the registration of the class RubbleCore.
#include <cstring>
#include <list>

#include <gdextension_interface.h>

#include "methods.h"

namespace rubble::godot {
namespace {

constexpr const char* class_name = "RubbleCore";
constexpr const char* parent_name = "Node2D";
// PROPERTY_HINT_ARRAY_TYPE, PROPERTY_USAGE_DEFAULT and NOTIFICATION_POSTINITIALIZE, which the header lacks.
constexpr std::uint32_t hint_array_type = 31;
constexpr std::uint32_t usage_default = 6;
constexpr std::int32_t postinitialize = 0;

GDExtensionInterfaceGetProcAddress find_function = nullptr;
GDExtensionClassLibraryPtr library = nullptr;

// One of the engine's functions, by its type and its name. Each is looked up at its first use.
#define ENGINE(type, name)                                                                            \
    [] {                                                                                              \
        static const auto found = reinterpret_cast<GDExtensionInterface##type>(find_function(#name)); \
        return found;                                                                                 \
    }()

GDExtensionVariantType native(Type type) {
    return static_cast<GDExtensionVariantType>(type);
}

void destroy(GDExtensionVariantType type, void* value) {
    const GDExtensionPtrDestructor destructor =
        ENGINE(VariantGetPtrDestructor, variant_get_ptr_destructor)(type);
    if (destructor != nullptr) destructor(value);
}

/// A String or a StringName, each of which is one pointer.
template <GDExtensionVariantType type>
class Text {
public:
    explicit Text(const char* text) {
        if constexpr (type == GDEXTENSION_VARIANT_TYPE_STRING) {
            ENGINE(StringNewWithUtf8Chars, string_new_with_utf8_chars)(&pointer_, text);
        } else {
            ENGINE(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)(&pointer_, text);
        }
    }
    Text(const Text&) = delete;
    Text& operator=(const Text&) = delete;
    ~Text() { destroy(type, &pointer_); }

    void* get() { return &pointer_; }

private:
    void* pointer_ = nullptr;
};
using String = Text<GDEXTENSION_VARIANT_TYPE_STRING>;
using Name = Text<GDEXTENSION_VARIANT_TYPE_STRING_NAME>;

/// `into` is nil. `value` is laid out as the engine has that type, and is only read.
void wrap(Variant& into, GDExtensionVariantType type, const void* value) {
    ENGINE(GetVariantFromTypeConstructor, get_variant_from_type_constructor)
    (type)(&into, const_cast<void*>(value));
}

/// Where a variant of that type keeps its value.
void* inside(const Variant& variant, Type type) {
    return ENGINE(GetVariantGetInternalPtrFunc,
                  variant_get_ptr_internal_getter)(native(type))(const_cast<Variant*>(&variant));
}

/// `into` is nil.
void construct(Variant& into, Type type, std::initializer_list<const void*> arguments = {}) {
    GDExtensionCallError error{};
    ENGINE(VariantConstruct, variant_construct)
    (native(type), &into, arguments.begin(), static_cast<std::int32_t>(arguments.size()), &error);
}

Variant call(Variant& self, const char* method, std::initializer_list<const void*> arguments = {}) {
    Variant result;
    GDExtensionCallError error{};
    ENGINE(VariantCall, variant_call)
    (&self, Name(method).get(), arguments.begin(), std::ssize(arguments), &result, &error);
    return result;
}

template <typename Item, typename Index>
void pack(Variant& into, Type type, std::span<const Item> items, Index index) {
    construct(into, type);
    const Variant count(std::uint64_t{items.size()});
    if (items.empty() || call(into, "resize", {&count}).integer() != 0) return;
    std::memcpy(index(inside(into, type), 0), items.data(), items.size_bytes());
}

/// For a caller whose arguments may be of any number and type.
void call_checked(void* data, GDExtensionClassInstancePtr instance, const GDExtensionConstVariantPtr* given,
                  GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError* error) noexcept {
    const Method& method = *static_cast<const Method*>(data);
    const auto wanted = static_cast<std::int32_t>(method.parameters.size());
    if (count != wanted) {
        *error = {count < wanted ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                 : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS,
                  0, wanted};
        return;
    }
    std::vector<Variant> arguments(wanted);
    for (std::int32_t i = 0; i < wanted; ++i) {
        const Type type = method.parameters[i].type;
        const GDExtensionVariantType actual = ENGINE(VariantGetType, variant_get_type)(given[i]);
        if (ENGINE(VariantCanConvertStrict, variant_can_convert_strict)(actual, native(type)) != 0)
            construct(arguments[i], type, {given[i]});
        if (ENGINE(VariantGetType, variant_get_type)(&arguments[i]) != native(type)) {
            *error = {GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i, native(type)};
            return;
        }
    }
    const Variant value = method.body(*static_cast<Handle*>(instance), arguments);
    ENGINE(VariantNewCopy, variant_new_copy)(result, &value);
    error->error = GDEXTENSION_CALL_OK;
}

/// For a typed caller, which passes bare values.
void call_typed(void* data, GDExtensionClassInstancePtr instance, const GDExtensionConstTypePtr* given,
                GDExtensionTypePtr result) noexcept {
    const Method& method = *static_cast<const Method*>(data);
    std::vector<Variant> arguments(method.parameters.size());
    for (std::size_t i = 0; i < arguments.size(); ++i)
        wrap(arguments[i], native(method.parameters[i].type), given[i]);
    Variant value = method.body(*static_cast<Handle*>(instance), arguments);
    if (method.result == Type::nil) return;
    // The result already holds an empty value.
    destroy(native(method.result), result);
    ENGINE(GetVariantToTypeConstructor, get_variant_to_type_constructor)
    (native(method.result))(result, &value);
}

void register_method(const Method& method) {
    std::list<Name> names;
    Name no_class("");
    String no_hint("");
    const auto describe = [&](const char* name, Type type) {
        return GDExtensionPropertyInfo{
            native(type), names.emplace_back(name).get(), no_class.get(), 0, no_hint.get(), usage_default};
    };
    std::vector<GDExtensionPropertyInfo> parameters;
    parameters.reserve(method.parameters.size());
    for (const auto& [name, type] : method.parameters) parameters.push_back(describe(name, type));
    std::vector metadata(parameters.size(), GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE);

    GDExtensionPropertyInfo result = describe("", method.result);
    String element("");
    if (method.result == Type::array) {
        ENGINE(VariantGetTypeName, variant_get_type_name)(native(method.element), element.get());
        result.hint = hint_array_type;
        result.hint_string = element.get();
    }
    const GDExtensionClassMethodInfo info{.name = names.emplace_back(method.name).get(),
                                          .method_userdata = const_cast<Method*>(&method),
                                          .call_func = call_checked,
                                          .ptrcall_func = call_typed,
                                          .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                          .has_return_value = method.result != Type::nil,
                                          .return_value_info = &result,
                                          .argument_count = static_cast<std::uint32_t>(parameters.size()),
                                          .arguments_info = parameters.data(),
                                          .arguments_metadata = metadata.data()};
    ENGINE(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)
    (library, Name(class_name).get(), &info);
}

GDExtensionObjectPtr create_node(void* /*data*/, GDExtensionBool notify) {
    const GDExtensionObjectPtr object =
        ENGINE(ClassdbConstructObject2, classdb_construct_object2)(Name(parent_name).get());
    ENGINE(ObjectSetInstance, object_set_instance)(object, Name(class_name).get(), new Handle);
    if (notify != 0) {
        Variant node;
        wrap(node, GDEXTENSION_VARIANT_TYPE_OBJECT, &object);
        const Variant what(postinitialize);
        call(node, "notification", {&what});
    }
    return object;
}

void free_node(void* /*data*/, GDExtensionClassInstancePtr instance) {
    delete static_cast<Handle*>(instance);
}

void initialize(void* /*data*/, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    const GDExtensionClassCreationInfo4 info{
        .is_exposed = 1, .create_instance_func = create_node, .free_instance_func = free_node};
    ENGINE(ClassdbRegisterExtensionClass4, classdb_register_extension_class4)
    (library, Name(class_name).get(), Name(parent_name).get(), &info);
    for (const Method& method : methods()) register_method(method);
}

void deinitialize(void* /*data*/, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    ENGINE(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)
    (library, Name(class_name).get());
}

}  // namespace

Variant::Variant(const Variant& other) {
    ENGINE(VariantNewCopy, variant_new_copy)(this, &other);
}

Variant::~Variant() {
    ENGINE(VariantDestroy, variant_destroy)(this);
}

Variant::Variant(bool value) {
    wrap(*this, GDEXTENSION_VARIANT_TYPE_BOOL, &value);
}

Variant::Variant(std::int32_t value) : Variant(static_cast<std::uint64_t>(value)) {}
Variant::Variant(std::uint32_t value) : Variant(std::uint64_t{value}) {}

Variant::Variant(std::uint64_t value) {
    wrap(*this, GDEXTENSION_VARIANT_TYPE_INT, &value);
}

Variant::Variant(double value) {
    wrap(*this, GDEXTENSION_VARIANT_TYPE_FLOAT, &value);
}

Variant::Variant(const char* text) {
    wrap(*this, GDEXTENSION_VARIANT_TYPE_STRING, String(text != nullptr ? text : "").get());
}

Variant::Variant(RubblePoint point) {
    wrap(*this, GDEXTENSION_VARIANT_TYPE_VECTOR2, &point);
}

Variant::Variant(RubbleRect rect) {
    wrap(*this, GDEXTENSION_VARIANT_TYPE_RECT2I, &rect);
}

Variant::Variant(RubbleColor color) {
    const FloatColor shares(color);
    wrap(*this, GDEXTENSION_VARIANT_TYPE_COLOR, &shares);
}

Variant::Variant(std::span<const std::uint8_t> bytes) {
    pack(*this, Type::bytes, bytes, ENGINE(PackedByteArrayOperatorIndex, packed_byte_array_operator_index));
}

Variant::Variant(std::span<const std::int32_t> integers) {
    pack(*this, Type::integers, integers,
         ENGINE(PackedInt32ArrayOperatorIndex, packed_int32_array_operator_index));
}

Variant::Variant(std::span<const RubblePoint> points) {
    pack(*this, Type::vector2s, points,
         ENGINE(PackedVector2ArrayOperatorIndex, packed_vector2_array_operator_index));
}

Variant::Variant(std::span<const FloatColor> colors) {
    pack(*this, Type::colors, colors,
         ENGINE(PackedColorArrayOperatorIndex, packed_color_array_operator_index));
}

Variant Variant::dictionary(std::initializer_list<std::pair<const char*, Variant>> entries) {
    Variant result;
    construct(result, Type::dictionary);
    for (const auto& [name, value] : entries) {
        const Variant key(name);
        GDExtensionBool is_set = 0;
        ENGINE(VariantSetKeyed, variant_set_keyed)(&result, &key, &value, &is_set);
    }
    return result;
}

Variant Variant::array(Type element) {
    Variant result;
    construct(result, Type::array);
    const Variant no_script;
    ENGINE(ArraySetTyped, array_set_typed)
    (inside(result, Type::array), native(element), Name("").get(), &no_script);
    return result;
}

void Variant::append(const Variant& element) {
    call(*this, "append", {&element});
}

Variant Variant::at(const char* key) const {
    Variant same(*this);
    const Variant name(key);
    return call(same, "get", {&name});
}

Type Variant::type() const {
    return static_cast<Type>(ENGINE(VariantGetType, variant_get_type)(this));
}

Variant Variant::as(Type wanted) const {
    Variant result;
    construct(result, wanted, {this});
    if (result.type() != wanted) construct(result, wanted);
    return result;
}

std::int64_t Variant::integer() const {
    return *static_cast<const std::int64_t*>(inside(*this, Type::integer));
}

double Variant::real() const {
    return *static_cast<const double*>(inside(*this, Type::real));
}

std::string Variant::text() const {
    const auto to_utf8 = ENGINE(StringToUtf8Chars, string_to_utf8_chars);
    std::string result(to_utf8(inside(*this, Type::string), nullptr, 0), '\0');
    to_utf8(inside(*this, Type::string), result.data(), std::ssize(result));
    return result;
}

RubblePoint Variant::point() const {
    return *static_cast<const RubblePoint*>(inside(*this, Type::vector2));
}

RubbleRect Variant::rect() const {
    return *static_cast<const RubbleRect*>(inside(*this, Type::rect2i));
}

std::span<const std::uint8_t> Variant::bytes() const {
    Variant same(*this);
    const auto size = static_cast<std::size_t>(call(same, "size").integer());
    if (size == 0) return {};
    const auto index = ENGINE(PackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const);
    return {index(inside(*this, Type::bytes), 0), size};
}

}  // namespace rubble::godot

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

extern "C" EXPORTED GDExtensionBool rubble_godot_start(GDExtensionInterfaceGetProcAddress find_function,
                                                       GDExtensionClassLibraryPtr library,
                                                       GDExtensionInitialization* initialization) {
    namespace godot = rubble::godot;
    godot::find_function = find_function;
    godot::library = library;
    *initialization = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, godot::initialize, godot::deinitialize};
    return 1;
}
