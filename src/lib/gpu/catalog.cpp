#include "gpu/catalog.hpp"

#include <cctype>
#include <fmt/format.h>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "gpu/vendor.hpp"

namespace relctl {
namespace {

// "RTX4090Ti" and "rtx-4090 ti" both become " rtx 4090 ti ", while "L40S" stays one word.
std::string spaced_words(std::string_view name) {
    std::string text = lower(name);
    for (const std::string_view word : {"rtx", "gtx", "rx"}) {
        text = replace_all(text, word, std::string(word) + " ");
    }
    for (const std::string suffix : {"ti", "d", "super", "ada", "xt"})
        text = replace_all(text, "0" + suffix, "0 " + suffix);
    return " " + join(split(text, " \t-_()/"), " ") + " ";
}

bool has_words(const std::string& text, const std::string& pattern) {
    return !std::ranges::search(text, pattern, [](char got, char wanted) {
                return wanted == '#' ? std::isdigit(static_cast<unsigned char>(got)) != 0 : got == wanted;
            }).empty();
}

}  // namespace

const Toolkit* find_toolkit(const CudaTables& tables, const Version& version) {
    return find_first(tables.toolkits,
                      [&](const Toolkit& toolkit) { return toolkit.release == version.first(2); });
}

const Toolkit* toolkit_of_ptx(const CudaTables& tables, const Version& isa) {
    // A version that no row has, but that a row surpasses, is served by that row's driver.
    return find_first(tables.toolkits, [&](const Toolkit& toolkit) { return toolkit.ptx >= isa; });
}

int cubin_driver(const CudaTables& tables, const Version& version) {
    if (const Toolkit* toolkit = find_toolkit(tables, version)) return toolkit->cubin_driver;
    const Toolkit* first = find_first(
        tables.toolkits, [&](const Toolkit& toolkit) { return toolkit.release.part(0) >= version.part(0); });
    return first == nullptr ? 0 : first->cubin_driver;
}

bool is_known_arch(const CudaTables& tables, Arch arch) {
    return std::ranges::any_of(
               tables.toolkits,
               [&](const Toolkit& toolkit) { return std::ranges::contains(toolkit.archs, arch.text()); }) ||
           (arch.suffix == ArchSuffix::plain &&
            std::ranges::contains(map_each(tables.gpus, std::mem_fn(&Gpu::capability)), arch.number));
}

int oldest_capability(const Toolkit& toolkit) {
    int oldest = 999;
    for (const std::string& text : toolkit.archs) {
        oldest = std::min(oldest, Arch::parse(text).value_or(Arch{.number = oldest}).number);
    }
    return oldest;
}

Gpu find_gpu(const CudaTables& tables, std::string_view text) {
    std::vector<Gpu> all;
    for (const Vendor vendor : all_vendors) {
        if (const std::optional<Gpu> gpu = rules_of(vendor).gpu_named(lower(trim(text)), tables)) return *gpu;
        append(all, rules_of(vendor).gpus(tables));
    }
    const std::string words = spaced_words(text);
    std::optional<Gpu> best;
    std::size_t best_length = 0;
    Strings plain_names;
    for (const Gpu& gpu : all) {
        for (const std::string& name : gpu.names) {
            if (!name.contains('#')) plain_names.push_back(name);
            // A name that is spelt out is an exception to a series of the same length.
            const bool is_better =
                name.size() > best_length || (name.size() == best_length && !name.contains('#'));
            if (!is_better || !has_words(words, spaced_words(name))) continue;
            best = gpu;
            best->label = trim(text);
            best_length = name.size();
        }
    }
    // "RTX 4000" and "RTX 5000" are workstation cards of several generations, not a GeForce series.
    const bool ambiguous =
        has_words(words, " rtx #000 ") && best_length <= std::string_view("RTX 40##").size();
    if (best && !ambiguous) return *best;
    const std::optional<std::string> close = ambiguous ? std::nullopt : nearest(text, plain_names);
    throw Malformed(
        fmt::format("`{}` is not a GPU that relctl knows{} A compute capability, such as 9.0, or "
                    "a processor of AMD's, such as gfx942, works too, and a recipe's `tables` can add a GPU",
                    text, close ? ": did you mean " + *close + "?" : "."));
}

std::string gpu_title(const Gpu& gpu) {
    return gpu.label.empty() ? gpu.id() : fmt::format("{} ({})", gpu.label, gpu.id());
}

int parse_driver(std::string_view text) {
    const std::optional<Version> version = Version::parse(trim(trim(text), "rR"));
    if (!version || version->part(0) < 100 || version->part(0) > 9999) {
        throw Malformed(
            fmt::format("`{}` is not an NVIDIA driver: write a branch such as 580, or 580.65.06", text));
    }
    return version->part(0);
}

}  // namespace relctl
