// YAML to a tree in which every value knows its line and column, so that a message can point at it.
//
// yaml-cpp parses, and the tree is built here from its events. Its own tree keeps repeated keys, ignores
// `<<`, and expands aliases without a limit.

#include "yaml/document.hpp"

#include <fmt/format.h>
#include <map>
#include <sstream>
#include <yaml-cpp/anchor.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "base/embedded.hpp"
#include "base/lists.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_bytes = std::size_t{256} << 10;
constexpr std::size_t most_depth = 32;
constexpr std::size_t most_expanded_bytes = std::size_t{16} << 20;

using Kind = YamlNode::Kind;

[[noreturn]] void fail_at(const YamlNode& place, std::string message, std::string hint) {
    throw Error(
        Problem{.message = std::move(message), .hint = std::move(hint), .location = place.location()});
}

// What a word processor or a web page leaves in pasted text. Inside straight quotes it is meant.
void refuse_typography(const YamlNode& place, std::string_view text) {
    text = text.substr(0, text.find_first_of("\"'#"));
    if (text.contains("\xc2\xa0") || text.contains("\xe2\x80\x9c") || text.contains("\xe2\x80\x98")) {
        fail_at(place, "this line holds a no-break space or a curly quote, which YAML takes literally",
                "retype it with plain spaces and quotes; if it is meant, put the value in plain quotes");
    }
}

std::size_t weight_of(const YamlNode& node, std::size_t depth) {
    if (depth > most_depth) {
        fail_at(node, fmt::format("values are nested more than {} deep", most_depth), "flatten the file");
    }
    std::size_t weight = sizeof node + node.text.size();
    for (const auto* children : {&node.keys, &node.items}) {
        for (const YamlNode& child : *children) weight += weight_of(child, depth + 1);
    }
    return weight;
}

void require_light(std::size_t weight, const YamlNode& place) {
    if (weight <= most_expanded_bytes) return;
    fail_at(place,
            fmt::format("the file holds more than {} MiB once its aliases are expanded",
                        most_expanded_bytes >> 20),
            "use fewer anchors and aliases; `defaults` shares keys among cores");
}

class TreeBuilder : public YAML::EventHandler {
public:
    TreeBuilder(std::shared_ptr<const YamlSource> source, std::vector<Problem>& problems)
        : source_(std::move(source)), problems_(problems) {}

    YamlNode root;

    [[nodiscard]] YamlNode node_at(const YAML::Mark& mark, Kind kind = Kind::null) const {
        return {.kind = kind,
                .source = source_,
                .line = std::max(mark.line, 0),
                .column = std::max(mark.column, 0)};
    }

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(node_at(mark), anchor); }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) {
            fail_at(node_at(mark), "this alias lies inside its own anchor", "remove it");
        }
        spend(found->second, node_at(mark));
        add(found->second, YAML::NullAnchor);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        YamlNode node = node_at(mark, Kind::scalar);
        node.text = value;
        if (tag.size() > 1 && tag.starts_with('!')) {
            fail_at(node, fmt::format("YAML reads `{}` as a tag", tag), "put the value in quotes");
        }
        const std::string_view before =
            node.line < std::ssize(source_->lines)
                ? std::string_view(source_->lines[node.line]).substr(0, node.column)
                : "";
        node.quoted = tag != "?";
        if (!is_utf8(value) || (!node.quoted && has_control_character(join(split(value))))) {
            fail_at(node, "this line is not UTF-8 text", "save the file as UTF-8");
        }
        if (!node.quoted) refuse_typography(node, value);
        node.glued_to_previous = !node.quoted && before.ends_with(',');
        spend(node, node);
        add(std::move(node), anchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open(Kind::list, mark, anchor);
    }
    void OnSequenceEnd() override { close(); }

    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open(Kind::map, mark, anchor);
    }
    void OnMapEnd() override {
        resolve_keys(open_.back().first);
        close();
    }

private:
    void spend(const YamlNode& node, const YamlNode& place) {
        spent_ += weight_of(node, open_.size());
        require_light(spent_, place);
    }

    void open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
        spend(node_at(mark), node_at(mark));
        open_.emplace_back(node_at(mark, kind), anchor);
    }

    void close() {
        auto [node, anchor] = std::move(open_.back());
        open_.pop_back();
        add(std::move(node), anchor);
    }

    void add(YamlNode node, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor) {
            anchored_ += node.weight();
            require_light(anchored_, node);
            anchors_[anchor] = node;
        }
        if (open_.empty()) {
            root = std::move(node);
            return;
        }
        YamlNode& parent = open_.back().first;
        const bool is_key = parent.kind == Kind::map && parent.keys.size() == parent.items.size();
        if (parent.kind == Kind::map && !is_key && node.kind == Kind::null) {
            // yaml-cpp marks a missing value at the next token, which may be lines away.
            node.line = parent.keys.back().line;
            node.column = parent.keys.back().column;
        }
        (is_key ? parent.keys : parent.items).push_back(std::move(node));
    }

    void complain(const YamlNode& place, std::string message, std::string hint) {
        if (problems_.size() == most_problems) return;
        problems_.push_back(
            {.message = std::move(message), .hint = std::move(hint), .location = place.location()});
    }

    // Drops repeated keys, with a complaint, and replaces `<<` by the keys that it brings.
    void resolve_keys(YamlNode& map) {
        std::vector<YamlNode> keys = std::exchange(map.keys, {});
        std::vector<YamlNode> values = std::exchange(map.items, {});
        std::vector<YamlNode> merged;
        std::map<std::string, int> first_line;
        const auto keep = [&](YamlNode& key, YamlNode& value) {
            if (!first_line.emplace(key.text, key.line).second) return false;
            map.keys.push_back(std::move(key));
            map.items.push_back(std::move(value));
            return true;
        };
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (keys[i].kind != Kind::scalar) {
                complain(keys[i], "a key must be plain text", "quote a value that starts with `{` or `[`");
            } else if (keys[i].text == "<<") {
                append(merged, values[i].kind == Kind::list ? values[i].items : std::vector{values[i]});
            } else if (!keep(keys[i], values[i])) {
                complain(keys[i], fmt::format("repeated key `{}`", keys[i].text),
                         fmt::format("it is already set on line {}; keep one", first_line[keys[i].text] + 1));
            }
        }
        for (YamlNode& other : merged) {
            if (other.kind != Kind::map) complain(other, "`<<` takes a mapping", "write `<<: *anchor`");
            for (std::size_t i = 0; i < other.keys.size(); ++i) keep(other.keys[i], other.items[i]);
        }
    }

    std::shared_ptr<const YamlSource> source_;
    std::vector<Problem>& problems_;
    std::vector<std::pair<YamlNode, YAML::anchor_t>> open_;
    std::map<YAML::anchor_t, YamlNode> anchors_;
    std::size_t spent_ = 0;
    std::size_t anchored_ = 0;  // Each anchor holds a copy.
};

// What people type that YAML will not take: a placeholder or a leading `*` with no quotes, and tabs.
std::string syntax_hint(const std::string& line) {
    if (line.find('\t') < line.find_first_not_of(" \t")) {
        return "indent with spaces: YAML does not allow tabs";
    }
    if (line.starts_with("```")) return "remove the Markdown fence around the recipe";
    const std::size_t bracket = line.find('[');
    const std::string value = bracket != std::string::npos ? split_once(line.substr(bracket + 1), "]").first
                              : line.contains(": ")        ? split_once(line, ": ").second
                                                           : split_once(line, "- ").second;
    Strings items;
    bool changed = false;
    for (const std::string& piece : split(value, bracket == std::string::npos ? "" : ",")) {
        const std::string item(trim(piece));
        const bool needs_quotes = !item.starts_with('"') && !item.starts_with('\'') &&
                                  (item.contains('{') || item.starts_with('*') || item.contains(": "));
        items.push_back(needs_quotes ? '"' + item + '"' : item);
        changed = changed || needs_quotes;
    }
    if (!changed) return "check the indentation, and that brackets and quotes are closed";
    return "quote it: " + (bracket == std::string::npos ? join(items) : "[" + join(items) + "]");
}

// For messages only. Without its zero bytes and its byte order mark, a line of ASCII reads the same in
// every encoding.
Strings lines_to_quote(std::string text) {
    std::erase(text, '\0');
    return split_lines(text.erase(0, text.find_first_not_of("\xef\xbb\xbf\xfe\xff")));
}

}  // namespace

const YamlNode* YamlNode::find(std::string_view key) const {
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (keys[i].text == key) return &items[i];
    }
    return nullptr;
}

std::size_t YamlNode::weight() const { return weight_of(*this, 0); }

Location YamlNode::location(std::string_view part) const {
    if (!source) return {};
    const std::string written = line < std::ssize(source->lines) ? source->lines[line] : std::string();
    std::size_t start = std::min(static_cast<std::size_t>(column), written.size());
    if (part.empty()) part = text;
    const std::size_t found = part.empty() ? std::string::npos : written.find(part, start);
    if (found != std::string::npos) start = found;
    return {.file = source->name,
            .line = line + 1,
            .column = count_characters(written.substr(0, start)) + 1,
            .length = found == std::string::npos ? 1 : count_characters(part),
            .line_text = written};
}

YamlNode parse_yaml(const std::string& name, std::string_view content, std::vector<Problem>& problems) {
    if (content.size() > most_bytes) {
        throw Error(Exit::usage, fmt::format("{} is larger than {} KiB", name, most_bytes >> 10),
                    "is it the right file? Globs and `defaults` keep a recipe short");
    }
    // yaml-cpp takes the bytes in any of YAML's encodings, but it counts lines only by their LF.
    const std::string text = content.contains('\n') ? std::string(content) : replace_all(content, "\r", "\n");
    const auto source =
        std::make_shared<const YamlSource>(YamlSource{.name = name, .lines = lines_to_quote(text)});
    TreeBuilder builder(source, problems);
    std::istringstream stream(text);
    YamlNode root = builder.node_at(YAML::Mark());
    try {
        YAML::Parser parser(stream);
        // yaml-cpp can report empty documents for ever, so the count is bounded.
        for (int count = 0; count < 8 && parser.HandleNextDocument(builder); ++count) {
            if (builder.root.kind == Kind::null) continue;
            if (root.kind != Kind::null) {
                fail_at(builder.root, "a second YAML document starts here", "remove the `---` above it");
            }
            root = std::move(builder.root);
        }
    } catch (const YAML::Exception& error) {
        const YamlNode place = builder.node_at(error.mark);
        refuse_typography(place, place.location().line_text);
        // With such a space after its colon, a key runs on into the next line.
        for (YamlNode above = place; above.line > 0;) {
            above.line -= 1;
            above.column = 0;
            const std::string line = above.location().line_text;
            refuse_typography(above, line);
            if (!trim(line).empty() && !trim(line).starts_with('#')) break;
        }
        fail_at(place, "this is not valid YAML: " + error.msg, syntax_hint(place.location().line_text));
    }
    return root;
}

YamlNode embedded_yaml(const std::string& path) {
    std::vector<Problem> problems;
    YamlNode root = parse_yaml(path, embedded_files().at(path), problems);
    if (!problems.empty()) throw Error(problems);
    return root;
}

}  // namespace relctl
