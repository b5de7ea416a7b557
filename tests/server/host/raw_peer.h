#pragma once

#include <array>
#include <optional>
#include <system_error>

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/server/host/running_server.h"

namespace rubble {

/// A TCP connection to loopback that sends what it is told, and no more.
class RawPeer {
public:
    explicit RawPeer(const HostPort& server, std::string_view first = {}) {
        const sockaddr_in address{AF_INET, htons(server.port), {htonl(INADDR_LOOPBACK)}};
        const timeval patience{test_patience.count(), 0};
        setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
        if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0)
            throw std::system_error(errno, std::generic_category(), "connect");
        say(first);
    }
    RawPeer(const RawPeer&) = delete;
    ~RawPeer() { close(socket_); }

    void say(std::string_view text) const { send(socket_, text.data(), text.size(), MSG_NOSIGNAL); }

    std::string hear() const {
        std::array<char, 4096> buffer{};
        const ssize_t size = recv(socket_, buffer.data(), buffer.size(), 0);
        return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
    }

    std::string hear_all() const {
        std::string all;
        for (std::string part = hear(); !part.empty(); part = hear()) all += part;
        return all;
    }

    bool was_dropped() const {
        pollfd events{socket_, POLLRDHUP, 0};
        return poll(&events, 1, 0) > 0;
    }

protected:
    int descriptor() const { return socket_; }

private:
    int socket_ = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

/// The client's end of a WebSocket, which can also misbehave.
class WebSocketPeer : public RawPeer {
public:
    static constexpr std::uint8_t text = 0x81;
    static constexpr std::uint8_t binary = 0x82;
    static constexpr std::uint8_t closing = 0x88;
    static constexpr std::uint8_t ping = 0x89;
    using RawPeer::descriptor;

    explicit WebSocketPeer(const HostPort& server, const std::string& headers = "")
        : RawPeer(
              server,
              "GET /play HTTP/1.1\r\nHost: game\r\nUpgrade: websocket\r\nConnection: keep-alive, Upgrade\r\n"
              "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n" +
                  headers + "\r\n") {
        for (std::string next = take(1); !next.empty(); next = take(1)) {
            response += next;
            if (response.ends_with("\r\n\r\n")) break;
        }
    }

    /// Its mask is all zeros.
    void send_message(const std::string& payload, std::uint8_t kind = binary) const {
        const std::size_t size = payload.size();
        const Bytes header = size < 126 ? Bytes{kind, static_cast<std::uint8_t>(0x80 | size)}
                                        : Bytes{kind, 0xFE, static_cast<std::uint8_t>(size >> 8),
                                                static_cast<std::uint8_t>(size)};
        say(std::string(text_of(header)) + std::string(4, '\0') + payload);
    }

    /// Nothing if the next is not binary, or the socket has closed.
    std::optional<std::string> next_message() const {
        const std::string header = take(2);
        if (header.size() < 2 || bytes_of(header)[0] != binary) return std::nullopt;
        if (header[1] < 126) return take(header[1]);
        const std::string size = take(2) + std::string(2, '\0');
        return take(bytes_of(size)[0] * 256 + bytes_of(size)[1]);
    }

    /// Skips short frames up to a Close frame, and returns its status. 0 if the socket closes without one.
    int close_status() const {
        for (std::string header = take(2); header.size() == 2; header = take(2)) {
            const std::string payload = take(bytes_of(header)[1]);
            if (bytes_of(header)[0] == closing && payload.size() >= 2)
                return bytes_of(payload)[0] * 256 + bytes_of(payload)[1];
        }
        return 0;
    }

    std::string response;

private:
    std::string take(std::size_t size) const {
        std::string bytes(size, '\0');
        if (size > 0) bytes.resize(std::max<ssize_t>(recv(descriptor(), bytes.data(), size, MSG_WAITALL), 0));
        return bytes;
    }
};

}  // namespace rubble
