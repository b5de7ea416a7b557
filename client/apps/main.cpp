#include <csignal>

#include "client/apps/console.h"
#include "client/apps/modes.h"
#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {
namespace {

int run_command(const ClientCommand& command) {
    if (command.status) {
        print_line(printable(query_status(command.live)));
        return 0;
    }
    catch_stop_signals();
    if (!command.recording.empty()) return watch_recording(command);
    return command.crowd ? run_crowd(command) : play_match(command);
}

}  // namespace
}  // namespace rubble

int main(int argc, char** argv) {
    // A file past its size limit is then an error like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        const auto command = rubble::parse_client_command(argc, argv);
        return command ? rubble::run_command(*command) : 0;
    } catch (const rubble::InputError& error) {
        rubble::log_line(error.what());
        return 2;
    } catch (const std::exception& error) {
        rubble::log_line(error.what());
        return 1;
    }
}
