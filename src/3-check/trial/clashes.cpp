#include <fmt/format.h>

#include "artifact/linkage.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "dependencies/declared.hpp"
#include "formats/elf/layout.hpp"
#include "gpu/tables.hpp"
#include "packaging/record.hpp"
#include "platform/tables.hpp"
#include "rules/trials.hpp"
#include "trial/steps.hpp"

namespace relctl {
namespace {

// A namespace package's __init__.py holds no more than a licence and a line that extends its path.
constexpr std::uint64_t largest_namespace_file = 2000;

struct InstalledFile {
    std::string distribution;  // As file names spell it.
    RecordRow row;
};

using FilePair = std::pair<const InstalledFile*, const InstalledFile*>;

bool is_shared_library(const std::string& path) { return matches_any({"*.so", "*.so.*"}, base_name(path)); }

// Every release under one such name can stand for the others, and the imports show whether it does.
bool is_meant_to_be_shared(const std::string& library) {
    return supplier_of(library) != Supplier::unknown || without_vendor_hash(library) != library ||
           matches_any(joined(platform_tables().runtime_libraries, {"lib?omp*", "libomp*", "libtbb*"}),
                       library);
}

class ClashFinder {
public:
    ClashFinder(const ArtifactFacts& wheel, const fs::path& site) : wheel_(wheel), site_(site) {
        for (const std::string& record : expand_glob(site, "*.dist-info/RECORD")) {
            const std::string text = read_text(site / record);
            for (RecordRow& row : parse_record(text, text.size()))
                files_.push_back({escaped_name(split_once(record, "-").first), std::move(row)});
        }
    }

    void find(Findings& findings) const {
        for (const auto& [first, second] : differing([](const std::string& path) { return path; })) {
            if (!is_used(*first, *second)) continue;
            findings.error(rule::clash, first->row.path,
                           fmt::format("{} and {} both install {}, with different bytes", first->distribution,
                                       second->distribution, first->row.path),
                           "give each a path of its own, or require only one of them");
        }
        const auto library_name = [](const std::string& path) {
            return is_shared_library(path) ? base_name(path) : "";
        };
        for (const auto& [first, second] : differing(library_name)) {
            const std::string name = base_name(first->row.path);
            if (first->row.path == second->row.path || is_meant_to_be_shared(name) ||
                !is_taken_for(*first, *second))
                continue;
            findings.error(
                rule::clash, first->row.path,
                fmt::format("{} of {} and {} of {} are different libraries with the same name, and a process "
                            "gets only the first that it loads",
                            first->row.path, first->distribution, second->row.path, second->distribution),
                "give one a soname of its own, as `relctl repair` does, or link the other's");
        }
    }

private:
    // Files of two distributions that have one name, and other bytes. An empty name is none.
    [[nodiscard]] std::vector<FilePair> differing(
        const std::function<std::string(const std::string&)>& name_of) const {
        std::map<std::string, std::vector<const InstalledFile*>> by_name;
        std::vector<FilePair> pairs;
        for (const InstalledFile& file : files_) {
            const std::string name = name_of(file.row.path);
            if (name.empty() || file.row.hash.empty()) continue;
            const InstalledFile* const* other = find_first(by_name[name], [&](const InstalledFile* each) {
                return each->row.hash != file.row.hash &&
                       is_wheels_concern(each->distribution, file.distribution);
            });
            if (other != nullptr) pairs.emplace_back(*other, &file);
            by_name[name].push_back(&file);
        }
        return pairs;
    }

    [[nodiscard]] bool is_wheels_concern(const std::string& first, const std::string& second) const {
        const auto is_required = [&](const std::string& name) {
            return std::ranges::contains(requirements_, name, &DeclaredRequirement::key);
        };
        return first != second &&
               (first == own_ || second == own_ || (is_required(first) && is_required(second)));
    }

    // Not what many wheels leave at the top of site-packages by mistake, and nothing reads.
    [[nodiscard]] bool is_used(const InstalledFile& first, const InstalledFile& second) const {
        const std::string& path = first.row.path;
        if (matches_any({"test/*", "tests/*", "doc/*", "docs/*", "examples/*", "benchmarks/*", "*.pyc",
                         "*/py.typed", "*.md", "*.rst", "*LICENSE*"},
                        path))
            return false;
        if (!path.contains('/')) return matches_any({"*.py", "*.so", "*.pth"}, path);
        if (base_name(path) != "__init__.py") return true;
        const bool is_boilerplate =
            std::ranges::all_of(split_lines(read_text(site_ / path)), [](const std::string& line) {
                return trim(line).empty() ||
                       matches_any({"#*", "*extend_path*", "*declare_namespace*"}, line);
            });
        return !is_boilerplate || std::max(parse_unsigned(first.row.size), parse_unsigned(second.row.size)) >
                                      largest_namespace_file;
    }

    [[nodiscard]] std::optional<ElfFacts> read_library(const std::string& path) const {
        if (!is_shared_library(path) || !fs::is_regular_file(site_ / path)) return std::nullopt;
        Buffer content = read_bytes(site_ / path);
        if (!has_elf_magic(content)) return std::nullopt;
        return read_elf(std::move(content), {.tables = builtin_cuda_tables()});
    }

    // The loader knows a library by its soname. One that is only opened by its path is always the one asked
    // for.
    [[nodiscard]] bool is_taken_for(const InstalledFile& first, const InstalledFile& second) const {
        const std::string name = base_name(first.row.path);
        const auto is_linked = [&](const InstalledFile& library) {
            return std::ranges::any_of(files_, [&](const InstalledFile& file) {
                const auto elf =
                    file.distribution == library.distribution ? read_library(file.row.path) : std::nullopt;
                return elf && std::ranges::contains(elf->needed, name);
            });
        };
        const auto has_soname = [&](const InstalledFile& library) {
            const std::optional<ElfFacts> elf = read_library(library.row.path);
            return elf && elf->soname == name;
        };
        if (!name.starts_with("lib")) return false;
        const bool is_first_linked = is_linked(first);
        const bool is_second_linked = is_linked(second);
        return (is_first_linked && (is_second_linked || has_soname(second))) ||
               (is_second_linked && has_soname(first));
    }

    const ArtifactFacts& wheel_;
    const fs::path& site_;
    std::string own_ = escaped_name(wheel_.wheel_name.value().project);
    DeclaredRequirements requirements_ = declared_requirements(wheel_);
    std::vector<InstalledFile> files_;
};

}  // namespace

void check_clashes(const ArtifactFacts& wheel, const fs::path& site_packages, Findings& findings) {
    ClashFinder(wheel, site_packages).find(findings);
}

}  // namespace relctl
