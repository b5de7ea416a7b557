#pragma once

#include "server/content/toml/toml_document.h"

namespace rubble {

/// The canonical JSON of an entry's `args`: a table, or JSON in quotes.
std::string read_arguments(const toml::node& args, const Origin& place);

}  // namespace rubble
