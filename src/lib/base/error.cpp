#include "base/error.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace relctl {

Exit more_severe(Exit first, Exit second) {
    constexpr std::array order{Exit::out_of_time, Exit::usage, Exit::host, Exit::build,
                               Exit::incomplete,  Exit::rule,  Exit::ok};
    return std::ranges::find(order, first) < std::ranges::find(order, second) ? first : second;
}

Error::Error(std::vector<Problem> problems)
    : std::runtime_error(problems.at(0).message), problems_(std::move(problems)) {}

Error::Error(Problem problem) : Error(std::vector{std::move(problem)}) {}

Error::Error(Exit exit, std::string message, std::string hint, std::string output)
    : Error(Problem{.exit = exit,
                    .message = std::move(message),
                    .hint = std::move(hint),
                    .output = std::move(output)}) {}

Exit Error::exit() const {
    Exit result = Exit::ok;
    for (const Problem& problem : problems_) result = more_severe(result, problem.exit);
    return result;
}

// The message may quote the input, and what() would end at a zero byte in it.
Malformed::Malformed(const std::string& message)
    : std::runtime_error(replace_all(message, std::string_view("\0", 1), "\\x00")) {}

Damage Damage::of(const Malformed& error) {
    return {.message = error.what(), .is_past_limit = dynamic_cast<const PastLimit*>(&error) != nullptr};
}

std::string Damage::hint(const std::string& usual) const {
    return is_past_limit ? "split or shrink it; the manual lists the limits on input, under Rules" : usual;
}

}  // namespace relctl
