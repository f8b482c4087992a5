#include "recipe/downloads_key.hpp"

#include <fmt/format.h>

#include "base/paths.hpp"
#include "recipe/recipe.hpp"

namespace relctl {
namespace {

std::string read_address(Reader& reader, const YamlNode* node, bool may_be_local) {
    const auto parse = [&](const std::string& text) {
        const bool is_local = may_be_local && text.starts_with("file:///");
        if (!(is_local || matches_any({"http://?*/?*", "https://?*/?*"}, text)) || split(text).size() != 1 ||
            has_control_character(text))
            throw Malformed("this is not an address: start it with https://");
        const std::string host = split(text, "/").at(1);
        if (host.contains('@'))
            throw Malformed("this address holds a login, which would be stored with the core: use ~/.netrc");
        if (!is_local && !is_word(host, ".-:"))
            throw Malformed(fmt::format("`{}` is not a host's name", host));
        return text;
    };
    return reader.parsed(node, parse).value_or("");
}

std::string read_hash(Reader& reader, const YamlNode* node, std::size_t length) {
    const auto parse = [&](const std::string& text) {
        if (text.size() == length && consists_of(lower(text), "0123456789abcdef")) return lower(text);
        throw Malformed(fmt::format("this is not a whole hash, which has {} hexadecimal digits", length));
    };
    return reader.parsed(node, parse).value_or("");
}

std::string parse_git_tag(const std::string& text) {
    if (is_word(text, "._-+/") && !matches_any({"[-./]*", "*..*", "*/"}, text)) return text;
    throw Malformed(fmt::format("`{}` is not the name of a tag", text));
}

Download read_download(const KeyContext& context, const YamlNode& node) {
    Reader& reader = context.reader;
    if (const YamlNode* lock = node.find("cargo")) {
        reader.mapping(&node, "a download for cargo", {"cargo"});
        const std::string path = types::path("the sources").read(context, *lock).value_or("Cargo.lock");
        if (base_name(path) != "Cargo.lock")
            reader.complain(*lock, "this does not name a Cargo.lock",
                            "write its path from the recipe's `source`");
        return {.kind = Download::Kind::cargo, .address = path};
    }
    const bool is_git = node.find("git") != nullptr;
    if (is_git) {
        reader.mapping(&node, "a download from git", {"git", "commit", "tag", "mirror"}, {"commit"});
    } else {
        // Without a hash, `build` fetches the file and says what to write.
        reader.mapping(&node, "a download", {"url", "sha256", "mirror", "git", "cargo"}, {"url"});
    }
    return {.kind = is_git ? Download::Kind::git : Download::Kind::file,
            .address = read_address(reader, node.find(is_git ? "git" : "url"), false),
            .hash = read_hash(reader, node.find(is_git ? "commit" : "sha256"), is_git ? 40 : 64),
            .tag = reader.parsed(node.find("tag"), parse_git_tag).value_or(""),
            .mirror = read_address(reader, node.find("mirror"), true)};
}

}  // namespace

void to_json(Json& json, const Download& download) {
    json = {{"address", download.address}, {"hash", download.hash}, {"tag", download.tag}};
}

Type<std::vector<Download>> downloads_type() {
    Json item{{"type", "object"}, {"additionalProperties", false}};
    for (const char* key : {"url", "sha256", "git", "commit", "tag", "mirror", "cargo"})
        item["properties"][key] = types::text().schema;
    return {.schema = {{"type", {"array", "object", "null"}}, {"items", item}},
            .read = [](const KeyContext& context, const YamlNode& node) {
                std::vector<Download> downloads;
                for (const YamlNode* each : Reader::items(&node)) {
                    const Download download = read_download(context, *each);
                    if (!download.address.empty() &&
                        std::ranges::contains(downloads, download.address, &Download::address))
                        context.reader.complain(*each, download.address + " is listed twice", "keep one");
                    downloads.push_back(download);
                }
                return downloads;
            }};
}

}  // namespace relctl
