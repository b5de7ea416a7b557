#pragma once

#include <memory>
#include <vector>

#include "variant.h"

namespace rubble::godot {

struct Closer {
    void operator()(RubbleClient* client) const { rubble_close(client); }
};
/// All that a node holds. It is null while the node is closed.
using Handle = std::unique_ptr<RubbleClient, Closer>;

struct Parameter {
    const char* name;
    Type type;
};

/// As many as the method has parameters, and of their types.
using Arguments = std::span<const Variant>;

struct Method {
    const char* name;
    std::vector<Parameter> parameters;
    Type result;
    Variant (*body)(Handle& client, Arguments arguments);
    /// Of a result that is an array.
    Type element = Type::dictionary;
};

/// Those of the class RubbleCore.
const std::vector<Method>& methods();

}  // namespace rubble::godot
