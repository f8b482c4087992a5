// With -lineinfo, PTX gives the position of the code that follows, and at its end names the files:
//
//   .loc 2 837 7, function_name $L__info_string1, inlined_at 1 90 13
//   .file 2 "/torch/include/c10/util/Half.h"
//
// `inlined_at` refers to the last .loc that had that position.

#include "compilers/ptx_text.hpp"

#include <array>
#include <charconv>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>
#include <set>
#include <unordered_map>

#include "compilers/c_tokens.hpp"

namespace relctl {
namespace {

constexpr std::string_view file_directive = "\t.file\t";
constexpr std::string_view loc_directive = "\t.loc\t";
constexpr std::string_view inlined_at = ", inlined_at ";

using Position = std::array<unsigned, 3>;  // File, line and column.

// Takes it from the start of the text.
std::optional<Position> take_position(std::string_view& text) {
    Position position{};
    for (unsigned& number : position) {
        if (text.starts_with(' ')) text.remove_prefix(1);
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (error != std::errc()) return std::nullopt;
        text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    }
    return position;
}

class LineRewriter {
public:
    explicit LineRewriter(const PtxRewrite& rewrite) : rewrite_(rewrite) {}

    std::string rewrite(std::string_view ptx) {
        for_each_line(ptx, [&](std::string_view line) {
            if (line.starts_with(file_directive)) note_file(line);
            if (!line.starts_with(loc_directive) || !line.contains(inlined_at)) return;
            line.remove_prefix(line.find(inlined_at) + inlined_at.size());
            if (const std::optional<Position> call = take_position(line)) calls_.insert(*call);
        });
        out_.reserve(ptx.size());
        for_each_line(ptx, [&](std::string_view line) {
            if (const auto file = new_file_lines_.find(line); file != new_file_lines_.end()) {
                out_ += file->second;
            } else if (!line.starts_with(loc_directive) || !add_loc(line.substr(loc_directive.size()))) {
                out_.append(line) += '\n';
                if (line == "}") last_loc_.clear();
            }
        });
        return std::move(out_);
    }

private:
    // All of the dependencies' files become one. A time stamp and a size that are given are not looked up.
    void note_file(std::string_view line) {
        const auto [number, rest] = split_once(line.substr(file_directive.size()), " \"");
        const std::optional<std::uint64_t> old = parse_unsigned(number);
        if (!old || !rest.contains('"')) return;
        const std::string path = rest.substr(0, rest.rfind('"'));
        const bool is_dependency =
            rewrite_.positions != HeaderPositions::kept && rewrite_.is_dependency(path);
        std::string& new_line = new_file_lines_[line];
        if (!is_dependency || dependency_ == 0) {
            new_line = fmt::format("{}{} \"{}\", 1, 1\n", file_directive, ++file_count_,
                                   is_dependency ? "<dependency>" : path);
            if (is_dependency) dependency_ = file_count_;
        }
        new_numbers_[static_cast<unsigned>(*old)] = is_dependency ? dependency_ : file_count_;
    }

    bool add_loc(std::string_view text) {
        const std::optional<Position> position = take_position(text);
        const std::string_view function = text.substr(0, text.find(inlined_at));
        const bool is_inlined = function.size() < text.size();
        if (is_inlined) text.remove_prefix(function.size() + inlined_at.size());
        const std::optional<Position> call = is_inlined ? take_position(text) : std::nullopt;
        if (!position || is_inlined != call.has_value()) return false;
        const Position own = moved(*position);
        std::string loc = fmt::format("{}{}{}", loc_directive, fmt::join(own, " "), function);
        if (call) loc += fmt::format("{}{}{}", inlined_at, fmt::join(moved(*call), " "), text);
        // Statements that now have one position need it once.
        const bool is_fixed = own[0] == dependency_ && rewrite_.positions == HeaderPositions::fixed;
        if (!is_fixed || loc != last_loc_) out_.append(loc) += '\n';
        last_loc_ = std::move(loc);
        return true;
    }

    Position moved(const Position& position) {
        const auto [file, line, column] = position;
        const auto known = new_numbers_.find(file);
        if (known == new_numbers_.end()) return position;
        if (known->second != dependency_) return {known->second, line, column};
        const auto number = [&](const Position& each) {
            return numbers_.emplace(each, static_cast<unsigned>(numbers_.size()) + 1).first->second;
        };
        // ptxas needs the columns to tell one inlined call from another, and then drops them.
        if (rewrite_.positions == HeaderPositions::fixed)
            return {dependency_, 1, calls_.contains(position) ? number(position) : 0};
        // The optimiser gives 0 to what it merged.
        return {dependency_, line == 0 ? 0 : number({file, line, 0}), column == 0 ? 0 : number(position)};
    }

    const PtxRewrite& rewrite_;
    std::map<std::string_view, std::string> new_file_lines_;
    std::map<unsigned, unsigned> new_numbers_;
    unsigned file_count_ = 0;
    unsigned dependency_ = 0;  // Its new number.
    std::set<Position> calls_;
    std::map<Position, unsigned> numbers_;
    std::string last_loc_;  // In this function.
    std::string out_;
};

// Of `$str$12`, `$str$`. Empty for a name that cicc did not number.
std::string numbered_stem(std::string_view name) {
    if (name == "$str") return "$str$";
    const std::string_view stem = name.substr(0, name.find_last_not_of(digits) + 1);
    const bool is_numbered = stem.ends_with('$') || stem == "__unnamed_" || stem == "__T";
    return is_numbered && stem != name ? std::string(stem) : "";
}

// A variable that other modules can see has `.visible` or `.extern` first.
std::unordered_map<std::string_view, std::string> new_names(std::string_view ptx, std::string_view stub) {
    std::map<std::string, std::set<std::pair<std::size_t, std::string_view>>> by_stem;  // In cicc's order.
    for_each_line(ptx, [&](std::string_view line) {
        if (!line.starts_with(".global ") && !line.starts_with(".const ")) return;
        std::string_view name = trim(line.substr(0, line.find_first_of("[=;")));
        name.remove_prefix(name.rfind(' ') + 1);
        const std::string stem = numbered_stem(name);
        if (!stem.empty() && search(stub, fmt::format("\"{}\"", name)) == std::string_view::npos)
            by_stem[stem].emplace(name.size(), name);
    });
    std::unordered_map<std::string_view, std::string> names;
    for (const auto& [stem, old_names] : by_stem) {
        unsigned number = stem == "$str$" ? 0 : 1;
        for (const auto& [size, name] : old_names) {
            if (std::string fresh = number == 0 ? "$str" : stem + std::to_string(number); fresh != name)
                names[name] = std::move(fresh);
            ++number;
        }
    }
    return names;
}

std::string renumber_names(std::string ptx, std::string_view stub) {
    const std::unordered_map<std::string_view, std::string> names = new_names(ptx, stub);
    if (names.empty()) return ptx;
    std::string out;
    out.reserve(ptx.size());
    const char* copied = ptx.data();
    CTokens tokens(ptx);
    for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
        const auto name = token[0] == '_' || token.contains('$') ? names.find(token) : names.end();
        if (name == names.end()) continue;
        out.append(copied, token.data()).append(name->second);
        copied = token.data() + token.size();
    }
    return out.append(copied, std::as_const(ptx).data() + ptx.size());
}

// A value that names another variable must come after it.
bool is_movable_variable(std::string_view line) {
    const std::size_t value = line.find('=');
    return line.starts_with(".global ") && line.ends_with(';') &&
           (value == std::string_view::npos || consists_of(line.substr(value), "0123456789-={}, ;"));
}

// For targets from 10.0, cicc lists variables in an order that unused code affects.
std::string sort_variables(std::string ptx) {
    if (!std::string_view(ptx).substr(0, 1000).contains("\n.target sm_1")) return ptx;
    std::string out;
    out.reserve(ptx.size());
    std::multiset<std::string_view> variables;
    const auto flush = [&] {
        for (const std::string_view variable : std::exchange(variables, {})) out.append(variable) += '\n';
    };
    for_each_line(ptx, [&](std::string_view line) {
        if (is_movable_variable(line)) {
            variables.insert(line);
        } else {
            flush();
            out.append(line) += '\n';
        }
    });
    flush();
    return out;
}

}  // namespace

std::string stable_ptx(std::string_view ptx, const PtxRewrite& rewrite) {
    return sort_variables(renumber_names(LineRewriter(rewrite).rewrite(ptx), rewrite.stub));
}

}  // namespace relctl
