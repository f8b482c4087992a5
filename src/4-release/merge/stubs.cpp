#include "merge/stubs.hpp"

#include <fmt/format.h>
#include <set>

#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/json.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "formats/elf/references.hpp"
#include "packaging/pythons.hpp"

namespace relctl {
namespace {

// C and Python both read a JSON string, if it leaves what is not ASCII as it is.
std::string literal(const std::string& text) { return Json(text).dump(); }

std::string copies_by_build(const MergedFile& file, std::size_t builds, const std::string& none) {
    Strings names(builds, none);
    for (const FileCopy& copy : file.copies) {
        for (const std::size_t build : copy.builds) names[build] = literal(base_name(copy.stored));
    }
    return join(names);
}

std::string picker_row(const MergedBuild& build, const MergedBuilds& merged) {
    const auto if_picked = [&](const char* axis, const std::string& value) {
        return literal(merged.differ_in(axis) ? value : "");
    };
    const std::string python = merged.differ_in("python") ? parse_python(build.abi_tag) : "";
    const std::string cuda =
        build.cuda == "none" ? " with no CUDA" : " with CUDA " + split_once(build.cuda, ".").first;
    return fmt::format("{{{}, {}, {}, {}}}", literal(python), if_picked("torch", build.torch),
                       if_picked("cuda", build.cuda),
                       literal("torch " + build.torch + (build.cuda.empty() ? "" : cuda)));
}

}  // namespace

Stubs::Stubs(const std::vector<MergedFile>& files, const std::vector<BuildDraft>& builds,
             const MergedBuilds& merged, const std::string& folder, Linking& linking)
    : builds_(builds) {
    for (const MergedFile& file : files) {
        if (file.way != MergedFile::Way::picked) continue;
        if (picker_.empty()) add_picker(merged, folder, linking);
        const std::string stub = fmt::format("stub-{}", files_.size());
        if (file.copies[0].is_library()) {
            linking.add(stub, ".c", library_stub(file),
                        {base_name(picker_), "-ldl", "-fno-asynchronous-unwind-tables", "-Xlinker", "-rpath",
                         "-Xlinker", origin_entry(installed_path(file.title), folder)});
        } else {
            write_file(linking.folder() / stub, module_stub(file));
        }
        for (const auto& [build, name] : file.names) files_[name] = linking.folder() / stub;
    }
}

// A process may have the pickers of many wheels, so each has names of its own.
void Stubs::add_picker(const MergedBuilds& merged, const std::string& folder, Linking& linking) {
    const WheelName& wheel = builds_[0].draft.name();
    const bool goes_by_torch =
        !merged.builds[0].torch.empty() && (merged.differ_in("torch") || merged.differ_in("cuda"));
    const std::string source = fmt::format(
        "#define PROJECT {}\n#define GOES_BY_TORCH {:d}\n#define BUILDS {}\n{}",
        literal(builds_[0].draft.metadata().first("Name").value_or("")), goes_by_torch,
        join(map_each(merged.builds, [&](const MergedBuild& build) { return picker_row(build, merged); })),
        embedded_files().at("containers/picker.c"));
    function_ = "relctl_pick_" + sha256(wheel.version + source).substr(0, 16);
    const std::string name = "lib" + function_ + ".so";
    picker_ = join_path(folder, name);
    // Its choice must outlive a dlclose().
    linking.add(name, ".c", source,
                {"-DPICK=" + function_, "-ldl", "-Wl,-z,nodelete", "-Wl,-soname," + name});
    files_[picker_] = linking.folder() / name;
}

std::string Stubs::library_stub(const MergedFile& file) const {
    std::set<std::string> imported;
    std::map<std::string, std::size_t> weak;  // How many copies have each.
    std::set<std::string> symbols;
    for (const FileCopy& copy : file.copies) {
        const BuildDraft& build = builds_[copy.builds[0]];
        for (const MemberFacts* member : build.known) {
            if (member->elf)
                imported.insert(member->elf->cxx_imports.begin(), member->elf->cxx_imports.end());
        }
        const Buffer content = build.draft.content(copy.facts.name);
        for (const ExportedSymbol& each : exported_symbols(read_elf_layout(content))) {
            if (matches_any({"_init", "_fini", "_end", "_edata", "__bss_*", "__end__", "_bss_end__"},
                            each.name) ||
                !is_word(each.name, "_.$"))
                continue;
            // Under RTLD_GLOBAL, a template that this build lacks would hide a later library's own.
            const bool is_template =
                each.is_weak && each.name.starts_with("_Z") && !imported.contains(each.name);
            if (!is_template || ++weak[each.name] == file.copies.size()) symbols.insert(each.name);
        }
    }
    std::string source =
        fmt::format("#define PICK {}\n#define COPIES {}\n{}", function_,
                    copies_by_build(file, builds_.size(), "NULL"), embedded_files().at("containers/stub.c"));
    for (std::size_t number = 0; const std::string& symbol : symbols)
        source += fmt::format("EXPORT({}, \"{}\")\n", number++, symbol);
    return source;
}

std::string Stubs::module_stub(const MergedFile& file) const {
    const std::string folder = folder_of(installed_path(file.title));
    return fmt::format("{}\n\n_relctl_run_copy({}, {}, {}, [{}])\n",
                       embedded_files().at("python/picked_module.py"), literal(folder),
                       literal(path_from(folder, picker_)), literal(function_),
                       copies_by_build(file, builds_.size(), "None"));
}

void Stubs::add_to(WheelDraft& draft) const {
    for (const auto& [member, file] : files_) draft.put_file(member, file, !member.ends_with(".py"));
}

}  // namespace relctl
