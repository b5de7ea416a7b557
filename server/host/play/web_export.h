#pragma once

#include "server/host/config/config.h"

namespace rubble {

/// Writes the page into `config.export_folder`, so that it plays on the server at `config.public_url` from
/// any static host. It replaces an earlier export, and no other page. Throws InputError.
void export_web(const ServerConfig& config);

}  // namespace rubble
