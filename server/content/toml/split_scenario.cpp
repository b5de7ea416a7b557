#include "server/content/toml/split_scenario.h"

#include <algorithm>

#include "common/core/text.h"
#include "server/content/content_limits.h"

namespace rubble {
namespace {

/// The place just past the string that starts at `at`.
std::size_t past_toml_string(std::string_view text, std::size_t at) {
    const char quote = text[at];
    const bool is_long = text.substr(at, 3) == std::string(3, quote);
    const std::string_view closing = text.substr(at, is_long ? 3 : 1);
    for (at += closing.size(); at < text.size(); ++at) {
        if (quote == '"' && text[at] == '\\') {
            ++at;
        } else if (text.substr(at).starts_with(closing)) {
            return is_long ? text.find_first_not_of(quote, at) : at + 1;
        }
    }
    return at;
}

/// The start of a heading, without its spaces, quotes and capitals.
std::string plain_heading(std::string_view text) {
    constexpr std::size_t longest_heading = 24;
    std::string heading = lower_case(text.substr(0, longest_heading));
    std::erase_if(heading, [](char letter) {
        return letter == ' ' || letter == '\t' || letter == '"' || letter == '\'';
    });
    return heading;
}

class ScenarioSplitter {
public:
    ScenarioSplitter(std::string_view text, const Origin& file) : text_(text), file_(file) {}

    SplitScenario split() {
        for (std::size_t at = 0; (at = text_.find_first_of("\"'#[]{}.,=\n", at)) != std::string_view::npos;) {
            if (text_[at] == '"' || text_[at] == '\'') {
                at = past_toml_string(text_, at);
            } else if (text_[at] == '#') {
                at = text_.find('\n', at);
            } else {
                take_mark(at++);
            }
        }
        end_section(text_.size());
        return std::move(result_);
    }

private:
    void take_mark(std::size_t at) {
        const char mark = text_[at];
        if (mark == '[' && brackets_ == 0 && previous_mark_ == '\n') {
            const std::string heading = plain_heading(text_.substr(at));
            // Such as [at.args], which is a part of the entry above it.
            if (!in_entry_ || !heading.starts_with("[at.")) {
                end_section(at);
                in_entry_ = heading.starts_with("[[at]]");
            }
        }
        previous_mark_ = mark;
        if (mark == '[' || mark == '{') ++brackets_;
        if (mark == ']' || mark == '}') --brackets_;
        dots_ = mark == '.' ? dots_ + 1 : 0;
        if (std::max(brackets_, dots_) > max_nesting)
            place_of(at).fail("nested more than {} deep", max_nesting);
        const bool adds_value = mark != '\n' && mark != ']' && mark != '}';
        if (adds_value && ++(in_entry_ ? entry_values_ : other_values_) > max_scenario_values) {
            place_of(at).fail(
                "the file has more than {} values besides its [[at]] entries; put a level this large in a "
                "Tiled map",
                max_scenario_values);
        }
    }

    void end_section(std::size_t end) {
        const std::string_view section = text_.substr(section_start_, end - section_start_);
        const auto lines = static_cast<int>(std::ranges::count(section, '\n'));
        if (in_entry_) {
            if (result_.timeline.size() == max_timeline_entries)
                place_of(end).fail("the file has more than {} [[at]] entries", max_timeline_entries);
            result_.timeline.push_back({section, lines_before_});
            result_.rest.append(lines, '\n');
        } else {
            result_.rest += section;
        }
        lines_before_ += lines;
        section_start_ = end;
        entry_values_ = 0;
    }

    Origin place_of(std::size_t at) const {
        return file_.at_line(1 + static_cast<int>(std::ranges::count(text_.substr(0, at), '\n')));
    }

    std::string_view text_;
    const Origin& file_;
    SplitScenario result_;
    std::size_t section_start_ = 0;
    int lines_before_ = 0;
    bool in_entry_ = false;
    char previous_mark_ = '\n';
    int brackets_ = 0;
    /// In a row, as in a dotted key.
    int dots_ = 0;
    std::size_t entry_values_ = 0;
    std::size_t other_values_ = 0;
};

}  // namespace

SplitScenario split_scenario(std::string_view text, const Origin& file) {
    return ScenarioSplitter(text, file).split();
}

}  // namespace rubble
