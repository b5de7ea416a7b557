#include <atomic>
#include <cstring>

#include <dlfcn.h>
#include <gmock/gmock.h>
#include <netdb.h>
#include <rubble_client.h>

#include "tests/support/process.h"

namespace {

constexpr const char* slow_host = "slow.invalid";
std::atomic<bool> is_looking_up = false;
std::atomic<bool> may_answer = false;

}  // namespace

/// Stands in for the system's: a name server that holds back its answer about one host.
extern "C" [[gnu::visibility("default")]] int getaddrinfo(const char* name, const char* service,
                                                          const addrinfo* req, addrinfo** pai) {
    if (name == nullptr || std::strcmp(name, slow_host) != 0)
        return reinterpret_cast<decltype(&getaddrinfo)>(dlsym(RTLD_NEXT, "getaddrinfo"))(name, service, req,
                                                                                         pai);
    is_looking_up = true;
    rubble::eventually([] { return may_answer.load(); });
    is_looking_up = false;
    return EAI_NONAME;
}

namespace rubble {
namespace {

TEST(SlowLookup, NoCallWaitsForIt) {
    const RubbleOptions options{.address = slow_host, .timeout_s = 3600};
    RubbleClient* closed = rubble_connect(&options, sizeof options);
    ASSERT_TRUE(eventually([] { return is_looking_up.load(); }));
    RubbleClient* patient = rubble_connect(&options, sizeof options);
    EXPECT_EQ(rubble_poll(closed), RUBBLE_CONNECTING);
    EXPECT_EQ(rubble_send(closed, "say", nullptr), 0);
    EXPECT_EQ(rubble_leave(closed), 0);
    rubble_close(closed);
    EXPECT_TRUE(is_looking_up);

    may_answer = true;
    EXPECT_TRUE(eventually([&] { return rubble_poll(patient) == RUBBLE_FAILED; }));
    RubbleStatus status{};
    rubble_get_status(patient, &status, sizeof status);
    EXPECT_THAT(status.message, testing::HasSubstr(slow_host));
    rubble_close(patient);
}

}  // namespace
}  // namespace rubble
