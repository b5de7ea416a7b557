#include <ctime>

#include <CLI/CLI.hpp>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/net/token.h"

namespace rubble {
namespace {

int run_token(int argc, char** argv) {
    CLI::App app("Makes keys and join tokens for rubble-server.", "rubble-token");
    app.set_version_flag("--version", "rubble-token " RUBBLE_VERSION);
    app.require_subcommand(1);
    std::string key_file;
    bool for_server = false;
    JoinToken token;
    std::string server_key;
    std::int64_t lifetime_s = 300;

    CLI::App* keygen =
        app.add_subcommand("keygen", "Writes a new secret key to a file, and prints its public key");
    CLI::App* show = app.add_subcommand("public", "Prints the public key of a secret key's file");
    CLI::App* mint = app.add_subcommand("mint", "Prints a token that lets one client join");
    for (CLI::App* command : {keygen, show, mint})
        command->add_option("key-file", key_file, "The secret key")->required();
    for (CLI::App* command : {keygen, show}) {
        command->add_flag("--server", for_server,
                          "It is a server's own key (--key-file), and not one that signs tokens");
    }
    mint->add_option("--name", token.name, "The name that the player must have");
    mint->add_option("--room", token.room, "The only room that it opens");
    mint->add_option("--server-key", server_key, "The public key of the only server that it opens");
    mint->add_option("--seconds", lifetime_s, "How long it lasts")
        ->capture_default_str()
        ->check(CLI::Range(0, 366 * 86'400));
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }

    if (*keygen) write_key_file(key_file, random_key());
    const Key secret = read_key_file(key_file);
    if (*mint) {
        token.expires_unix_s = std::time(nullptr) + lifetime_s;
        if (mint->count("--server-key") > 0) token.server_key = parse_key(server_key);
        fmt::print("{}\n", mint_token(token, secret));
    } else {
        fmt::print("{}\n", key_text(for_server ? server_public_key(secret) : token_public_key(secret)));
    }
    return 0;
}

}  // namespace
}  // namespace rubble

int main(int argc, char** argv) {
    try {
        return rubble::run_token(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "rubble-token: " << rubble::printable(error.what()) << '\n';
        return 2;
    }
}
