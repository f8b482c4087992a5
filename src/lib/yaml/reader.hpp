#pragma once

#include <optional>

#include "base/quantity.hpp"
#include "base/version.hpp"
#include "yaml/document.hpp"

namespace relctl {

// Turns YAML nodes into values. It notes each problem and carries on, so that one run reports them
// all, up to most_problems. Every method takes null for a key that is absent.
class Reader {
public:
    std::vector<Problem> problems;

    void add(const Location& place, Problem problem);
    void complain(const Location& place, std::string message, std::string hint = {});
    void complain(const YamlNode& node, std::string message, std::string hint = {});
    // Throws the problems in the order of the file, each once.
    void throw_if_any();
    // For a list that is copied many times over. One that is too long ends the reading.
    void require_few(const YamlNode& node, std::size_t count, std::string_view noun);

    // Whether `node` is a mapping. Keys outside `allowed`, and missing `needed` ones, are problems.
    bool mapping(const YamlNode* node, std::string_view what, const Strings& allowed,
                 const Strings& needed = {});
    // The items of a list. A lone value counts as a list of one.
    static std::vector<const YamlNode*> items(const YamlNode* node);

    std::optional<std::string> text(const YamlNode* node);
    Strings texts(const YamlNode* node);

    // Like texts(), and each is split at its spaces.
    Strings words(const YamlNode* node) { return split(join(texts(node), " ")); }

    // Like texts(), for command-line words, which YAML would silently split at a comma.
    Strings arguments(const YamlNode* node);
    std::optional<std::string> choice(const YamlNode* node, const Strings& choices);
    std::optional<bool> boolean(const YamlNode* node);
    std::optional<int> integer(const YamlNode* node);
    std::optional<Version> version(const YamlNode* node);

    // Applies a parser that throws Malformed.
    template <typename Parser>
    auto parsed(const YamlNode* node, Parser parser) -> std::optional<decltype(parser(std::string()))> {
        const std::optional<std::string> value = text(node);
        if (!value) return std::nullopt;
        try {
            return parser(*value);
        } catch (const Malformed& error) {
            complain(*node, error.what());
            return std::nullopt;
        }
    }
};

}  // namespace relctl
