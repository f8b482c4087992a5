#include "output/layout.hpp"

#include <fmt/format.h>

#include "base/demangle.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "gpu/catalog.hpp"

namespace relctl {
namespace {

constexpr int oldest_current_gpu = 70;

std::vector<Share> largest_first(std::vector<Share> shares) {
    std::ranges::stable_sort(shares, std::greater(), &Share::bytes);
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
    return fmt::format("{} {}, driver {}", static_cast<char>(fit.grade), join(target_names(fit.loads), "+"),
                       fit.min_driver);
}

Json fit_json(const GpuFit& fit) {
    return {{"grade", std::string(1, static_cast<char>(fit.grade))},
            {"loads", target_names(fit.loads)},
            {"min_driver", fit.min_driver != 0 ? Json(fit.min_driver) : Json()}};
}

GpuMatrix gpu_matrix(const Verdict& verdict) {
    std::vector<const MemberFacts*> binaries = verdict.artifact->binaries();
    std::erase_if(binaries, [](const MemberFacts* binary) { return !binary->has_kernels(); });
    if (binaries.empty()) return {};
    const std::vector<int> promised = map_each(verdict.promised, std::mem_fn(&Gpu::capability));
    std::vector<Gpu> gpus = verdict.gpus();
    std::erase_if(gpus, [&](const Gpu& gpu) {
        const auto targets_it = [&](const MemberFacts* binary) {
            return std::ranges::contains(binary->elf->gpu.kernel_targets(),
                                         Target{.arch = {.number = gpu.capability}});
        };
        return (gpu.tegra || gpu.capability < oldest_current_gpu) &&
               !std::ranges::contains(promised, gpu.capability) && std::ranges::none_of(binaries, targets_it);
    });
    std::vector<std::pair<Strings, Strings>> columns;
    for (const MemberFacts* binary : binaries) {
        const Strings cells = map_each(gpus, [&](const Gpu& gpu) {
            return fit_text(fit_gpu(binary->elf->gpu.groups, gpu, verdict.tables));
        });
        auto* column = find_first(columns, [&](const auto& each) { return each.first == cells; });
        (column != nullptr ? *column : columns.emplace_back(cells, Strings())).second.push_back(binary->name);
    }
    GpuMatrix matrix{.table = {{promised.empty() ? "GPU" : "GPU (* promised)"}}};
    for (const Gpu& gpu : gpus) {
        matrix.table.push_back(
            {gpu_title(gpu) + (std::ranges::contains(promised, gpu.capability) ? " *" : "")});
    }
    const Strings leaders = map_each(columns, [](const auto& column) { return column.second[0]; });
    for (const auto& [cells, names] : columns) {
        const std::string heading =
            short_name(names[0], leaders) + (names.size() > 1 ? fmt::format(" +{}", names.size() - 1) : "");
        matrix.table[0].push_back(heading);
        for (std::size_t i = 0; i < cells.size(); ++i) matrix.table[i + 1].push_back(cells[i]);
        if (heading != names[0]) matrix.legend.push_back(heading + ": " + join_some(names, 4));
    }
    return matrix;
}

std::vector<Share> bytes_by_member(const ArtifactFacts& artifact) {
    return largest_first(map_each(artifact.members, [](const MemberFacts& member) {
        return Share{
            .name = member.name, .bytes = member.size, .detail = format_size(member.packed_size) + " packed"};
    }));
}

std::vector<Share> bytes_by_target(const GpuCode& code) {
    return largest_first(map_each(code.images, [](const auto& image) {
        return Share{.name = image.first.text(),
                     .bytes = image.second.bytes,
                     .detail = counted(image.second.count, "image")};
    }));
}

std::vector<Share> bytes_by_kernel(const GpuCode& code) {
    return largest_first(map_each(code.kernels, [](const auto& kernel) {
        const std::size_t copies = kernel.second.copies;
        return Share{.name = demangle(kernel.first),
                     .bytes = kernel.second.bytes,
                     .detail = copies > 1 ? fmt::format("compiled {} times", copies) : ""};
    }));
}

std::string title_of(const Verdict& verdict) {
    return (verdict.artifact->kind == ArtifactKind::cores ? "cores " : "") + verdict.artifact->path;
}

std::string outcome_of(const Verdict& verdict) {
    std::string outcome = verdict.ok() ? "passed" : "failed";
    for (const Severity severity : {Severity::error, Severity::warning}) {
        if (const std::size_t count = count_of(verdict.findings, severity); count != 0) {
            outcome += ", " + counted(count, severity_name(severity));
        }
    }
    return outcome;
}

std::string platform_of(const Verdict& verdict) {
    if (verdict.computed.empty()) return {};
    return (verdict.claimed.empty() ? "" : "claims " + join(verdict.claimed) + "; ") +
           "its symbol versions allow " + verdict.computed;
}

std::string severity_name(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

std::string text_of(const Tried& tried) {
    const std::string versions =
        tried.packages.size() > 1 || tried.versions == "borrowed" ? ", " + tried.versions + " versions" : "";
    return fmt::format("Python {} on {}{}: {}{}", tried.python, tried.system, versions,
                       join(joined({"installed"}, tried.steps)), tried.was_cached ? " (cached)" : "");
}

std::string message_of(const Finding& finding) {
    return finding.message + (finding.waived.empty() ? "" : " (waived: " + finding.waived + ")");
}

}  // namespace relctl
