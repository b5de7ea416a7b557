#include "common/protocol/value_codec.h"

#include "common/world/limits.h"

namespace rubble {

flatbuffers::Offset<fb::PublishedValue> write_value(flat::Builder& builder, const std::string& name,
                                                    const PublishedValue& value) {
    const auto key = builder.CreateString(name);
    if (const auto* text = std::get_if<std::string>(&value)) {
        return fb::CreatePublishedValue(builder, key, fb::PublishedKind::Text, 0,
                                        flat::write_text(builder, *text));
    }
    if (const auto* number = std::get_if<double>(&value)) {
        return fb::CreatePublishedValue(builder, key, fb::PublishedKind::Number, *number);
    }
    if (const auto* integer = std::get_if<std::int64_t>(&value)) {
        return fb::CreatePublishedValue(builder, key, fb::PublishedKind::Number,
                                        static_cast<double>(*integer), {}, *integer);
    }
    return fb::CreatePublishedValue(builder, key, fb::PublishedKind::Flag, std::get<bool>(value) ? 1 : 0);
}

std::pair<std::string, PublishedValue> read_value(const fb::PublishedValue& from) {
    PublishedValue value = from.integer() ? published_integer(*from.integer()) : from.number();
    if (from.kind() == fb::PublishedKind::Flag) value = from.number() != 0;
    if (from.kind() == fb::PublishedKind::Text) value = flat::read_text(from.text(), max_text_bytes);
    return {flat::read_text(from.key(), max_value_key_bytes), value};
}

flat::List<fb::AttributeChange> write_attribute_changes(flat::Builder& builder,
                                                        std::span<const AttributeChange> changes) {
    const auto write_name = [&](const std::string* name) {
        return name == nullptr || name->empty() ? flatbuffers::Offset<flatbuffers::String>()
                                                : builder.CreateSharedString(*name);
    };
    return flat::write_list(builder, changes, [&](const AttributeChange& change) {
        const Attribute attribute = change.attribute.value_or(Attribute());
        const auto player = write_name(std::get_if<std::string>(&change.target));
        const auto owner = write_name(&change.owner);
        const auto value = write_value(builder, change.key, attribute.value);
        const EntityId* entity = std::get_if<EntityId>(&change.target);
        return fb::CreateAttributeChange(builder, player, entity == nullptr ? 0 : *entity, owner, value,
                                         static_cast<fb::Visibility>(attribute.visibility),
                                         !change.attribute);
    });
}

std::vector<AttributeChange> read_attribute_changes(
    const flatbuffers::Vector<flatbuffers::Offset<fb::AttributeChange>>* changes) {
    // Every attribute may go, and as many others come.
    return flat::read_list(changes, 2 * max_attributes, [](const fb::AttributeChange& from) {
        auto [key, value] = read_value(*from.value());
        AttributeChange change{from.entity(), flat::read_text(from.owner(), max_name_bytes), std::move(key)};
        if (from.player() != nullptr) change.target = flat::read_text(from.player(), max_name_bytes);
        const auto visibility = static_cast<Visibility>(std::min(from.visibility(), fb::Visibility::MAX));
        if (!from.removed()) change.attribute = Attribute{std::move(value), visibility};
        return change;
    });
}

}  // namespace rubble
