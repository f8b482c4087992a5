#include "output/layout.hpp"

#include <fmt/format.h>

#include "artifact/builds.hpp"
#include "base/demangle.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/quantity.hpp"
#include "gpu/catalog.hpp"
#include "gpu/reach.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace {

constexpr int oldest_current_gpu = 70;

std::vector<Portion> largest_first(std::vector<Portion> shares) {
    std::ranges::stable_sort(shares, std::greater(), &Portion::bytes);
    return shares;
}

// The part of a path that tells it from the others: cu12 in demo/lib/cu12/libdemo.so.
std::string short_name(const std::string& path, const Strings& all) {
    const auto is_unique = [&](const auto& part_of) {
        return std::ranges::count(all, part_of(path), part_of) == 1;
    };
    const auto file = [](const std::string& each) { return base_name(each); };
    const auto folder = [](const std::string& each) { return base_name(folder_of(each)); };
    return is_unique(file) ? file(path) : is_unique(folder) ? folder(path) : path;
}

struct GpuColumn {
    std::string name;
    const Verdict* verdict;
    const MemberFacts* binary;
};

// Empty unless it is one of a wheel's builds for several CUDAs.
std::string cuda_of_build(const ArtifactFacts& facts, const std::string& prefix) {
    return facts.build != nullptr && facts.merged->differ_in("cuda") ? prefix + facts.build->cuda : "";
}

bool is_promised(const Verdict& verdict, const Gpu& gpu) {
    return std::ranges::contains(verdict.promised, gpu.id(), &Gpu::id);
}

std::pair<std::string, Standing> cell_of(const Verdict& verdict, const MemberFacts& binary, const Gpu& gpu) {
    if (!has_code_of(gpu.vendor(), binary.elf->gpu.groups)) return {"", Standing::unpromised};
    const GpuFit fit = fit_gpu(binary.elf->gpu.groups, gpu, verdict.tables);
    const Finding* finding = find_first(verdict.findings, [&](const Finding& each) {
        return each.rule == &rule::gpu_coverage && each.is_about(binary.name) && each.gpu == gpu.id() &&
               (each.severity == Severity::error || !each.waived.empty());
    });
    if (finding != nullptr)
        return {fit_text(fit), finding->waived.empty() ? Standing::broken : Standing::waived};
    if (!is_promised(verdict, gpu)) return {fit_text(fit), Standing::unpromised};
    return {fit_text(fit), fit.runs() ? Standing::kept : Standing::excused};
}

}  // namespace

std::string format_table(const Table& table, std::string_view indent) {
    std::vector<std::size_t> widths;
    for (const Strings& row : table) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], printable(row[i]).size());
        }
    }
    std::string text;
    for (const Strings& row : table) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += fmt::format("{:<{}}", printable(row[i]), widths[i] + 2);
        }
        text.append(indent).append(line.substr(0, line.find_last_not_of(' ') + 1)) += '\n';
    }
    return text;
}

std::string fit_text(const GpuFit& fit) {
    if (fit.grade == Grade::f) return "F";
    return fmt::format("{} {}{}", static_cast<char>(fit.grade), join(target_names(fit.loads), "+"),
                       fit.need.driver != 0 ? fmt::format(", driver {}", fit.need.driver) : "");
}

Json fit_json(const GpuFit& fit) {
    return {{"grade", std::string(1, static_cast<char>(fit.grade))},
            {"loads", target_names(fit.loads)},
            {"min_driver", fit.need.driver != 0 ? Json(fit.need.driver) : Json()}};
}

GpuMatrix gpu_matrix(const Verdict& verdict) {
    std::vector<GpuColumn> binaries;
    for (const Verdict* build : verdict.parts()) {
        const ArtifactFacts& facts = *build->artifact;
        for (const MemberFacts* binary : facts.binaries()) {
            if (binary->has_kernels())
                binaries.emplace_back(binary->name + cuda_of_build(facts, " for CUDA "), build, binary);
        }
    }
    if (binaries.empty()) return {};
    std::vector<Gpu> gpus = verdict.gpus();
    std::erase_if(gpus, [&](const Gpu& gpu) {
        const auto targets_it = [&](const GpuColumn& each) {
            return std::ranges::contains(each.binary->elf->gpu.kernel_targets(),
                                         Target{.arch = {.number = gpu.capability}});
        };
        return (gpu.tegra || (gpu.capability != 0 && gpu.capability < oldest_current_gpu)) &&
               !is_promised(verdict, gpu) && std::ranges::none_of(binaries, targets_it);
    });
    std::vector<std::pair<std::vector<std::pair<std::string, Standing>>, Strings>> columns;
    for (const GpuColumn& binary : binaries) {
        const auto cells =
            map_each(gpus, [&](const Gpu& gpu) { return cell_of(*binary.verdict, *binary.binary, gpu); });
        auto* column = find_first(columns, [&](const auto& each) { return each.first == cells; });
        Strings& names = (column != nullptr ? *column : columns.emplace_back(cells, Strings())).second;
        if (!std::ranges::contains(names, binary.name)) names.push_back(binary.name);
    }
    GpuMatrix matrix{
        .rows = map_each(gpus, [](const Gpu& gpu) { return GpuMatrix::Row{.gpu = gpu_title(gpu)}; })};
    const Strings leaders = map_each(columns, [](const auto& column) { return column.second[0]; });
    for (const auto& [cells, names] : columns) {
        const std::string heading =
            short_name(names[0], leaders) + (names.size() > 1 ? fmt::format(" +{}", names.size() - 1) : "");
        matrix.columns.push_back(heading);
        for (std::size_t i = 0; i < cells.size(); ++i) {
            matrix.rows[i].cells.push_back(cells[i]);
            matrix.rows[i].is_promised |= cells[i].second != Standing::unpromised;
        }
        if (names.size() > 1 || heading != base_name(names[0]))
            matrix.legend.push_back(heading + ": " + join_some(names, 4));
    }
    return matrix;
}

Table GpuMatrix::table(bool only_promised) const {
    const std::array remarks{"", "", " (excused)", " (waived)", " (broken)"};
    Table lines{joined({only_promised ? "promised GPU" : "GPU"}, columns)};
    for (const Row& row : rows) {
        if (only_promised && !row.is_promised) continue;
        lines.push_back(joined({row.gpu}, map_each(row.cells, [&](const auto& cell) {
                                   return cell.first + remarks.at(std::to_underlying(cell.second));
                               })));
    }
    return lines.size() > 1 ? lines : Table();
}

std::string gpu_summary(const Verdict& verdict) {
    if (std::ranges::none_of(verdict.artifact->members, &MemberFacts::has_kernels)) return {};
    if (!verdict.builds.empty()) {
        Strings lines;
        for (const Verdict& build : verdict.builds) {
            const std::string cuda = cuda_of_build(*build.artifact, "for CUDA ");
            const std::string line = (cuda.empty() ? "" : cuda + ": ") + gpu_summary(build);
            if (!build.gpu_code.empty() && !std::ranges::contains(lines, line)) lines.push_back(line);
        }
        return join(lines, "; ");
    }
    const GpuReach reach(verdict.gpu_code, verdict.tables);
    std::map<int, Strings> by_driver;
    std::size_t others = 0;
    for (const Gpu& gpu : verdict.gpus()) {
        const std::optional<int> driver = reach.driver_for(gpu);
        if (!driver || (gpu.tegra && !is_promised(verdict, gpu))) continue;
        if (verdict.promised.empty() || is_promised(verdict, gpu)) {
            by_driver[*driver].push_back(gpu.id());
        } else {
            ++others;
        }
    }
    Strings parts = map_each(by_driver, [](const auto& each) {
        return join(each.second, " ") +
               (each.first != 0 ? fmt::format(" with driver {} or later", each.first) : "");
    });
    if (others != 0 && parts.empty())
        return fmt::format("runs on no GPU that was promised, but on {}", counted(others, "other"));
    if (others != 0) parts.push_back(fmt::format("{} more, not promised", others));
    return parts.empty() ? "no GPU can run all of its kernels; see `relctl inspect`" : join(parts, "; ");
}

std::vector<std::pair<std::string, std::string>> merging_remarks(const ArtifactFacts& artifact) {
    if (!artifact.is_merged()) return {};
    const MergedBuilds& merged = *artifact.merged;
    std::vector<std::pair<std::string, std::string>> remarks{
        {"builds", join_some(map_each(merged.builds, std::mem_fn(&MergedBuild::id)), 32)}};
    for (const std::string& name : merged.kernel_libraries) {
        if (const MemberFacts* library = artifact.member(name))
            remarks.emplace_back("stored once",
                                 format_size(library->size) + " in " + title_of(artifact, *library));
    }
    for (const BuildDifference& each : merged.differences) {
        remarks.emplace_back("kept apart",
                             fmt::format("{}: {} copies, which add {} to the size of one", each.what,
                                         each.copies, format_size(each.extra_bytes)));
    }
    return remarks;
}

std::string title_of(const ArtifactFacts& artifact, const MemberFacts& binary) {
    if (const std::string origin = origin_of_copy(artifact, binary.name); !origin.empty())
        return binary.name + ", " + origin;
    const Strings users = users_of_kernels(artifact, binary.name);
    return binary.name + (users.empty() ? "" : ", the GPU code of " + join_some(users, 2));
}

std::vector<Portion> bytes_by_member(const ArtifactFacts& artifact) {
    return largest_first(map_each(artifact.members, [&](const MemberFacts& member) {
        const bool is_copy = base_name(member.name).starts_with("relctl-");
        return Portion{.name = is_copy ? title_of(artifact, member) : member.name,
                       .bytes = member.size,
                       .detail = format_size(member.packed_size) + " packed"};
    }));
}

std::vector<Portion> bytes_by_target(const GpuCode& code) {
    return largest_first(map_each(code.images, [](const auto& image) {
        return Portion{.name = image.first.text(),
                       .bytes = image.second.bytes,
                       .detail = counted(image.second.count, "image")};
    }));
}

std::vector<Portion> bytes_by_kernel(const GpuCode& code) {
    return largest_first(map_each(code.kernels, [](const auto& kernel) {
        const std::size_t copies = kernel.second.copies;
        return Portion{.name = demangle(kernel.first),
                       .bytes = kernel.second.bytes,
                       .detail = copies > 1 ? fmt::format("compiled {} times", copies) : ""};
    }));
}

std::string title_of(const Verdict& verdict) {
    const std::string& path = verdict.artifact->path;
    if (verdict.artifact->kind != ArtifactKind::cores) return path;
    return (path.contains(' ') ? "the cores " : "the core ") + path;
}

std::string outcome_of(const Verdict& verdict) {
    std::string outcome = verdict.ok() ? "passed" : "failed";
    for (const Severity severity : {Severity::error, Severity::warning}) {
        if (const std::size_t count = count_of(verdict.findings, severity); count != 0) {
            outcome += ", " + counted(count, severity_name(severity));
        }
    }
    return outcome + unproven_in(verdict.unproven);
}

std::string unproven_in(const std::vector<Unproven>& unproven) {
    if (std::ranges::contains(unproven, Unproven::Cause::not_tried, &Unproven::cause)) return ", not tried";
    if (std::ranges::contains(unproven, Unproven::Cause::no_gpu, &Unproven::cause))
        return ", unproven without a GPU";
    return unproven.empty() ? "" : fmt::format(", {} unproven", unproven.size());
}

std::string unproven_in(const std::vector<Verdict>& verdicts) {
    const auto count =
        std::ranges::count_if(verdicts, [](const Verdict& each) { return !each.unproven.empty(); });
    return count == 0 ? "" : fmt::format(", {} with something unproven", count);
}

std::string outcome_of(const std::vector<Verdict>& verdicts) {
    const auto failed = std::ranges::count(verdicts, false, &Verdict::ok);
    const bool are_cores = verdicts.at(0).artifact->kind == ArtifactKind::cores;
    const std::string all =
        are_cores ? counted(verdicts.size(), "set") + " of cores" : counted(verdicts.size(), "file");
    return failed == 0 ? all + " passed" + unproven_in(verdicts)
                       : fmt::format("{} of {} failed", failed, all);
}

std::string platform_of(const Verdict& verdict) {
    if (verdict.computed.empty()) return {};
    if (verdict.computed == "any") return "tagged " + join(verdict.claimed) + "; it has no native code";
    if (verdict.claimed.empty()) return "needs " + verdict.computed + " or later";
    return fmt::format("tagged {}; its binaries need {} or later", join(verdict.claimed), verdict.computed);
}

std::string severity_name(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

std::string text_of(const Tried& tried) {
    const std::string versions =
        tried.packages.size() > 1 || tried.versions == "borrowed" ? ", " + tried.versions + " versions" : "";
    const std::string optional =
        tried.optional_modules.empty()
            ? ""
            : "; taken to be optional: " + join_some(map_each(tried.optional_modules, [](const auto& each) {
                  return fmt::format("{} ({})", each.first, each.second);
              }));
    return fmt::format("{}Python {} on {}{}: {}{}{}", tried.build.empty() ? "" : tried.build + ", ",
                       tried.python, tried.system, versions, join(joined({"installed"}, tried.steps)),
                       optional, tried.was_cached ? " (cached)" : "");
}

std::string message_of(const Finding& finding) {
    const Strings others = map_each(finding.other_paths, base_name);
    return finding.message + (others.empty() ? "" : " (likewise " + join_some(others, 2) + ")") +
           (finding.waived.empty() ? "" : " (waived: " + finding.waived + ")");
}

}  // namespace relctl
