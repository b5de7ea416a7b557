#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace rubble {

/// Something is wrong with what a user or a peer gave us. Programs print it and exit with status 2.
class InputError : public std::runtime_error {
public:
    template <typename... Args>
    explicit InputError(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace rubble
