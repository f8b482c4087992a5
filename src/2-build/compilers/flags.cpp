#include "compilers/flags.hpp"

#include <ranges>

#include "base/lists.hpp"

namespace relctl {
namespace {

CallFlag first_flag(std::span<const std::string> words, const FlagTable& table) {
    const std::string& word = words[0];
    if (!word.starts_with('-') && !word.starts_with('@'))
        return {.role = FlagRole::operand, .value = word, .words = {word}};
    for (const FlagRow& row : table) {
        for (const std::string& name : row.names) {
            if (row.form == FlagRow::Form::is_switch) {
                if (matches_glob(name, word)) return {.role = row.role, .name = word, .words = {word}};
            } else if (word == name) {
                if (words.size() > 1) return {row.role, name, words[1], {word, words[1]}};
            } else if (row.form == FlagRow::Form::attached && word.starts_with(name)) {
                return {row.role, name, word.substr(name.size()), {word}};
            } else if (word.starts_with(name) && word[name.size()] == '=') {
                return {row.role, name, word.substr(name.size() + 1), {word}};
            }
        }
    }
    return {.name = word, .words = {word}};
}

}  // namespace

std::vector<CallFlag> parse_flags(std::span<const std::string> words, const FlagTable& table) {
    std::vector<CallFlag> flags;
    while (!words.empty()) words = words.subspan(flags.emplace_back(first_flag(words, table)).words.size());
    return flags;
}

const CallFlag* last_flag(const std::vector<CallFlag>& flags, FlagRole role) {
    const auto reversed = flags | std::views::reverse;
    return find_first(reversed, [&](const CallFlag& flag) { return flag.role == role; });
}

std::optional<Reason> unsafe_flag(const std::vector<CallFlag>& flags) {
    for (const CallFlag& flag : flags) {
        if (flag.role == FlagRole::native) return Reason{Reason::Kind::native_flag, flag.name};
        if (flag.role == FlagRole::other_job) return Reason{Reason::Kind::other_job, flag.name};
        if (flag.role == FlagRole::unknown) return Reason{Reason::Kind::unknown_flag, flag.name};
    }
    return std::nullopt;
}

std::optional<std::string> native_target_in(std::string_view text) {
    for (const std::string flag : {"-march=", "-mcpu="}) {
        const std::size_t last = text.rfind(flag);
        if (last != std::string_view::npos && text.substr(last).starts_with(flag + "native"))
            return flag + "native";
    }
    return std::nullopt;
}

std::optional<std::string> native_flag_in(std::string_view text) {
    for (const char* flag : {"-march=native", "-mtune=native", "-mcpu=native"}) {
        if (text.contains(flag)) return flag;
    }
    return std::nullopt;
}

}  // namespace relctl
