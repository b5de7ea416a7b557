#include <algorithm>
#include <deque>
#include <list>
#include <set>

#include <fmt/core.h>

#include "client/apps/console.h"
#include "client/apps/modes.h"
#include "client/apps/session.h"

namespace rubble {
namespace {

/// Bots connect one after another, as a server limits how fast one address may ask.
constexpr auto connect_interval = std::chrono::milliseconds(50);

class Crowd {
public:
    explicit Crowd(const ClientCommand& command) : command_(command), random_(bot_seed(command)) {
        for (int number = 1; number <= command.bots; ++number) waiting_.push_back(number);
    }

    bool active() const { return !members_.empty() || !waiting_.empty(); }

    void advance(Instant now) {
        if (!waiting_.empty() && now >= next_connect_) admit(now);
        std::erase_if(members_, [&](Member& member) { return !advance(member, now); });
    }

    /// Returns false if any connection failed, or any bot never got in.
    bool disperse() {
        std::vector<Session*> sessions;
        for (Member& member : members_) sessions.push_back(&member.session);
        finish_sending(sessions);
        std::vector<LiveMatch*> matches;
        for (Member& member : members_) {
            // One that is on its way back has shown that it can get in.
            if (!member.leaving && (member.session.got_in() || !admitted_.contains(member.number)))
                report(member.session);
            matches.push_back(&member.session.live());
        }
        hang_up(matches);
        const auto untried =
            std::ranges::count_if(waiting_, [this](int number) { return !admitted_.contains(number); });
        if (untried > 0) {
            log_line(
                fmt::format("{} of {} bots never got in: the time was up before their turn, at 20 a second",
                            untried, command_.bots));
        }
        return succeeded_ && untried == 0;
    }

private:
    struct Member {
        int number;
        std::optional<double> stay_s;
        Session session;
        bool leaving = false;

        Member(int bot_number, const LiveOptions& options, const std::vector<TypedCommand>& commands, Bot bot,
               Instant now)
            : number(bot_number), session(options, commands, bot, now) {}
    };

    void admit(Instant now) {
        LiveOptions options = command_.live;
        const std::string stem = options.client.name.empty() ? "bot" : options.client.name;
        options.client.name = fmt::format("{}-{}", stem, waiting_.front());
        options.client.connect.exchange_seed = random_key();
        if (options.link) options.link->seed += waiting_.front();
        Member& member =
            members_.emplace_back(waiting_.front(), options, command_.commands, Bot(random_.next()), now);
        if (command_.rejoin_s) member.stay_s = *command_.rejoin_s * random_.real(0.5, 1.5);
        waiting_.pop_front();
        next_connect_ = now + connect_interval;
    }

    /// Returns false once the member is gone.
    bool advance(Member& member, Instant now) {
        LiveMatch& live = member.session.live();
        member.session.advance(now);
        if (member.session.got_in()) admitted_.insert(member.number);
        if (!member.session.closed() && member.stay_s &&
            member.session.seconds_played(now) >= member.stay_s) {
            live.client().leave();
            member.leaving = true;
        }
        if (!live.finished()) return true;
        if (member.leaving && !match_over_) {
            succeeded_ = member.session.sum_up() && succeeded_;
            waiting_.push_back(member.number);
            return false;
        }
        report(member.session);
        if (live.hash()) {
            match_over_ = true;
            waiting_.clear();
        }
        return false;
    }

    void report(Session& session) {
        const bool succeeded = session.sum_up();
        if (succeeded && command_.json && session.live().generation() != 0) print_state(session.live());
        // One that was still connecting as the match ended has not failed.
        succeeded_ = succeeded_ && (succeeded || (match_over_ && session.live().generation() == 0));
    }

    const ClientCommand& command_;
    Random random_;
    std::list<Member> members_;
    std::deque<int> waiting_;
    /// Those that have seen the match.
    std::set<int> admitted_;
    Instant next_connect_;
    bool match_over_ = false;
    bool succeeded_ = true;
};

}  // namespace

int run_crowd(const ClientCommand& command) {
    Crowd crowd(command);
    Pacer pacer(ticks_per_second);
    const Instant start = pacer.wait();
    for (Instant now = start; crowd.active() && !stop_requested(); now = pacer.wait()) {
        crowd.advance(now);
        if (command.seconds && std::chrono::duration<double>(now - start).count() >= *command.seconds) break;
    }
    return crowd.disperse() ? 0 : 1;
}

}  // namespace rubble
