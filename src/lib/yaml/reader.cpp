#include "yaml/reader.hpp"

#include <fmt/format.h>
#include <tuple>

#include "base/lists.hpp"

namespace relctl {
namespace {

using Kind = YamlNode::Kind;

bool takes_comma_list(const std::string& word) {
    return word == "-Wl" || word == "-Wp" || word == "-Wa" || word.starts_with("-X") ||
           word.contains("-options");
}

}  // namespace

void Reader::add(const Location& place, Problem problem) {
    if (place.line != 0) problem.location = place;
    problems.push_back(std::move(problem));
    if (problems.size() >= most_problems) throw_if_any();
}

void Reader::complain(const Location& place, std::string message, std::string hint) {
    add(place, {.message = std::move(message), .hint = std::move(hint)});
}

void Reader::complain(const YamlNode& node, std::string message, std::string hint) {
    complain(node.location(), std::move(message), std::move(hint));
}

void Reader::throw_if_any() {
    if (problems.empty()) return;
    const auto order = [](const Problem& problem) {
        return std::tuple(problem.location ? problem.location->line : 0,
                          problem.location ? problem.location->column : 0, problem.message);
    };
    std::ranges::stable_sort(problems, {}, order);
    const auto repeats = std::ranges::unique(problems, {}, order);
    problems.erase(repeats.begin(), repeats.end());
    throw Error(std::move(problems));
}

void Reader::require_few(const YamlNode& node, std::size_t count, std::string_view noun) {
    constexpr std::size_t most = 256;
    if (count <= most) return;
    complain(node, "this makes more than " + counted(most, noun), "list fewer");
    throw_if_any();
}

bool Reader::mapping(const YamlNode* node, std::string_view what, const Strings& allowed,
                     const Strings& needed) {
    if (node == nullptr) return false;
    if (node->kind != Kind::map && node->kind != Kind::null) {
        complain(*node, fmt::format("{} must be a mapping of keys to values", what),
                 "its keys are " + join(allowed));
        return false;
    }
    Strings misspelt;
    for (const YamlNode& key : node->keys) {
        if (std::ranges::contains(allowed, key.text)) continue;
        misspelt.push_back(nearest(key.text, allowed).value_or(""));
        complain(key, fmt::format("unknown key `{}` in {}", key.text, what), suggest(key.text, allowed));
    }
    for (const std::string& key : needed) {
        if (node->find(key) == nullptr && !std::ranges::contains(misspelt, key)) {
            complain(*node, fmt::format("{} has no `{}`", what, key), "add it");
        }
    }
    return true;
}

std::vector<const YamlNode*> Reader::items(const YamlNode* node) {
    if (node == nullptr || node->kind == Kind::null) return {};
    if (node->kind != Kind::list) return {node};
    return map_each(node->items, [](const YamlNode& item) { return &item; });
}

std::optional<std::string> Reader::text(const YamlNode* node) {
    if (node == nullptr) return std::nullopt;
    if (node->kind == Kind::scalar && !node->text.contains('\0')) return node->text;
    if (node->kind == Kind::null) {
        complain(*node, "a value is missing here", "give one, or remove the key");
    } else if (node->kind == Kind::map && node->keys.size() == 1 && node->items[0].kind == Kind::null) {
        complain(*node, "YAML reads this as a mapping",
                 fmt::format("quote it: \"{{{}}}\"", node->keys[0].text));
    } else {
        complain(*node, "a single value is wanted here", "quote text that holds `: `, `{` or `[`");
    }
    return std::nullopt;
}

Strings Reader::texts(const YamlNode* node) {
    Strings values;
    for (const YamlNode* item : items(node)) {
        if (std::optional<std::string> value = text(item)) values.push_back(std::move(*value));
    }
    return values;
}

Strings Reader::arguments(const YamlNode* node) {
    const std::vector<const YamlNode*> words = items(node);
    for (std::size_t first = 0, end = 1; first < words.size(); first = end++) {
        Strings run{words[first]->text};
        for (; end < words.size() && words[end]->glued_to_previous; ++end) run.push_back(words[end]->text);
        const bool all_flags =
            std::ranges::all_of(run, [](const std::string& word) { return word.starts_with('-'); });
        const bool is_value =
            first > 0 && takes_comma_list(words[first - 1]->text) && !(words[first - 1]->text).contains('=');
        if (run.size() > 1 &&
            (takes_comma_list(run[0]) || is_value || (run[0].starts_with('-') && !all_flags))) {
            complain(
                words[first]->location(join(run, ",")),
                fmt::format("YAML splits `{}` into {} items at its commas", join(run, ","), run.size()),
                fmt::format("quote it: \"{}\"; or, if separate items are meant, put a space after each comma",
                            join(run, ",")));
        } else if (run[0] == "-Wl") {
            complain(*words[first], "`-Wl` stands alone", R"(quote the whole flag, as in "-Wl,-z,defs")");
        }
    }
    return texts(node);
}

std::optional<std::string> Reader::choice(const YamlNode* node, const Strings& choices) {
    const std::optional<std::string> value = text(node);
    if (!value) return std::nullopt;
    if (std::ranges::contains(choices, lower(*value))) return lower(*value);
    complain(*node, fmt::format("`{}` is not one of {}", *value, join(choices)), suggest(*value, choices));
    return std::nullopt;
}

std::optional<bool> Reader::boolean(const YamlNode* node) {
    const std::optional<std::string> value = text(node);
    if (!value) return std::nullopt;
    if (std::ranges::contains(Strings{"true", "yes", "on"}, lower(*value))) return true;
    if (std::ranges::contains(Strings{"false", "no", "off"}, lower(*value))) return false;
    complain(*node, fmt::format("`{}` is neither true nor false", *value));
    return std::nullopt;
}

std::optional<int> Reader::integer(const YamlNode* node) {
    return parsed(node, [](const std::string& value) {
        if (!consists_of(value, digits) || value.size() > 9) {
            throw Malformed(fmt::format("`{}` is not a whole number", value));
        }
        return std::stoi(value);
    });
}

std::optional<Version> Reader::version(const YamlNode* node) {
    return parsed(node, [](const std::string& value) {
        const std::optional<Version> version = Version::parse(trim(value));
        if (!version) {
            throw Malformed(fmt::format("`{}` is not a version: write numbers with dots between", value));
        }
        return *version;
    });
}

}  // namespace relctl
