#pragma once

#include <string>
#include <string_view>

#include "server/host/shared_state.h"

namespace rubble {

struct AdminReply {
    int status = 200;
    /// JSON. A failure's is {"error": "why"}.
    std::string body;
};

/// Carries out one authorised call of the admin API. `path` is what follows "/admin/".
AdminReply call_admin(SharedState& server, std::string_view method, std::string_view path,
                      std::string_view body);

}  // namespace rubble
