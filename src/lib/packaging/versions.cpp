#include "packaging/versions.hpp"

#include "base/lists.hpp"
#include "packaging/names.hpp"

namespace relctl {
namespace {

constexpr std::int64_t above_all = INT64_MAX;

std::int64_t value_of(std::string_view number) {
    return number.size() > 18 ? above_all - 1 : static_cast<std::int64_t>(parse_unsigned(number).value_or(0));
}

// Takes the mark and the number after it off the end of the text.
std::optional<std::int64_t> take_suffix(std::string& text, std::string_view mark) {
    if (!text.contains(mark)) return std::nullopt;
    const auto [before, number] = split_once(text, mark);
    text = before;
    return value_of(number);
}

std::vector<std::int64_t> without_zeros(std::vector<std::int64_t> release) {
    while (!release.empty() && release.back() == 0) release.pop_back();
    return release;
}

}  // namespace

std::optional<PackageVersion> PackageVersion::parse(std::string_view text) {
    const std::optional<std::string> normal = normal_version(text);
    if (!normal) return std::nullopt;
    PackageVersion version;
    version.text_ = lower(trim(text));
    auto [rest, local] = split_once(*normal, "+");
    for (const std::string& part : split(local, ".")) {
        version.local_.push_back(consists_of(part, digits) ? std::pair(value_of(part), std::string())
                                                           : std::pair(std::int64_t{-1}, part));
    }
    version.dev_ = take_suffix(rest, ".dev");
    version.post_ = take_suffix(rest, ".post");
    for (const std::string_view phase : {"a", "b", "rc"}) {
        if (const auto number = take_suffix(rest, phase)) version.pre_ = {phase[0], *number};
    }
    version.release_ = map_each(split((rest.contains('!') ? "" : "0!") + rest, "!."), value_of);
    return version;
}

std::weak_ordering PackageVersion::operator<=>(const PackageVersion& other) const {
    const auto key = [](const PackageVersion& each) {
        // 1.0.dev1 comes before 1.0a1, and 1.0 after it.
        const char phase = each.dev_ && !each.post_ ? '\0' : 'z';
        return std::tuple(without_zeros(each.release_), each.pre_.value_or(std::pair(phase, std::int64_t{0})),
                          each.post_, each.dev_.value_or(above_all), each.local_);
    };
    return key(*this) <=> key(other);
}

bool PackageVersion::satisfies(std::string_view specifiers) const {
    return std::ranges::all_of(split(specifiers, ","), [&](const std::string& piece) {
        const std::string_view clause = trim(piece);
        const std::string relation(clause.substr(0, clause.find_first_not_of("<>=!~")));
        return clause.empty() || meets(relation, trim(clause.substr(relation.size())));
    });
}

bool PackageVersion::meets(const std::string& relation, std::string_view text) const {
    if (relation == "===") return text_ == lower(text);
    if (relation == "!=") return !meets("==", text);
    const bool is_prefix = text.ends_with(".*");
    const std::optional<PackageVersion> bound = parse(text.substr(0, text.size() - (is_prefix ? 2 : 0)));
    if (!bound) return false;
    const PackageVersion own = bound->local_.empty() ? without_local() : *this;
    if (relation == "==") return is_prefix ? starts_as(*bound) : own == *bound;
    if (relation == "<=") return own <= *bound;
    if (relation == ">=") return own >= *bound;
    PackageVersion edge = *bound;
    if (relation == "~=") {
        edge.release_.pop_back();
        return own >= *bound && starts_as(edge);
    }
    // <2.0 leaves out 2.0rc1, and >2.0 leaves out 2.0.post1.
    if (relation == "<" && !bound->pre_ && !bound->dev_) edge.dev_ = 0;
    if (relation == ">" && !bound->post_ && !bound->dev_) edge.post_ = above_all;
    return relation == "<" ? own < edge : relation == ">" && own > edge;
}

bool PackageVersion::starts_as(const PackageVersion& prefix) const {
    std::vector<std::int64_t> start = release_;
    start.resize(prefix.release_.size());
    return start == prefix.release_;
}

PackageVersion PackageVersion::without_local() const {
    PackageVersion version = *this;
    version.local_.clear();
    return version;
}

}  // namespace relctl
