// Since 3.8, Python looks for what a module needs in the module's own folder, in Windows, beside Python, and
// in folders that were given to os.add_dll_directory(). It does not look along PATH. A DLL that is loaded
// already serves too, wherever it came from.

#include "platform/windows.hpp"

#include <fmt/format.h>
#include <ranges>
#include <set>

#include "artifact/modules.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "dependencies/nvidia_wheels.hpp"
#include "packaging/pythons.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule cxx_runtime({
    .name = "cxx-runtime",
    .topic = Topic::native_code,
    .finds = "In a wheel for Windows, a copy of `msvcp140.dll` or its like that is older than the code which "
             "uses it. From 14.40 on, no crash is known, and that is a warning.",
    .why = "Microsoft supports only a runtime that is as new as the compiler. With an older one, locking a "
           "`std::mutex` can crash.",
    .remedy = "Ship the runtime of the toolset that you build with.",
});

}  // namespace rule

namespace {

// The first toolset whose std::mutex crashes in an older runtime.
const Version& first_with_constant_mutex() {
    static const Version toolset{{14, 40}};
    return toolset;
}

std::string plain_dll_name(const std::string& path) { return without_vendor_hash(lower(base_name(path))); }

// The distribution with one of NVIDIA's DLLs, for each CUDA major that has a DLL of that name.
std::map<int, const NvidiaWheel*> nvidia_wheels_with_dll(const std::string& dll) {
    std::map<int, const NvidiaWheel*> wheels;
    for (const int major : cuda_majors_with_wheels) {
        for (const std::string& library : nvidia_libraries(major)) {
            if (lower(library) == linux_name_of_dll(dll)) wheels[major] = nvidia_wheel_with(library, major);
        }
    }
    return wheels;
}

std::string windows_folder_of(const NvidiaWheel& wheel) {
    return folder_of(wheel.folder) + (wheel.folder.contains("/cu13/") ? "/bin/x86_64" : "/bin");
}

class WindowsCheck {
public:
    WindowsCheck(const CheckContext& context, Findings& findings) : context_(context), findings_(findings) {
        for (const MemberFacts& member : context.artifact.members) {
            if (member.loading.dll_loader) loaders_.push_back(&member);
        }
    }

    void run() {
        for (const MemberFacts& member : context_.artifact.members) check_file(member);
        for (const MemberFacts* binary : context_.binaries()) {
            if (binary->elf->dll->is_program || !fits_platform(*binary)) continue;
            for (const DllImport& import : binary->elf->dll->imports) check_import(*binary, import);
        }
        report_what_users_install();
    }

private:
    [[nodiscard]] bool fits_platform(const MemberFacts& binary) const {
        return binary.elf->dll && std::ranges::contains(name_.platforms, binary.elf->dll->platform);
    }

    [[nodiscard]] bool is_needed(const MemberFacts& library) const {
        return std::ranges::any_of(context_.dependencies, [&](const auto& user) {
            return fits_platform(*user.first) &&
                   std::ranges::any_of(user.second, [&](const Dependency& each) {
                       return each.found == &library || each.unreached == &library;
                   });
        });
    }

    [[nodiscard]] bool has_member(const std::string& glob) const {
        return std::ranges::any_of(context_.artifact.members, [&](const MemberFacts& member) {
            return matches_glob(glob, plain_dll_name(member.name));
        });
    }

    void check_file(const MemberFacts& member) {
        const std::optional<ModuleFile> file = windows_module_file(member.name);
        if (member.elf && member.elf->machine == windows_machine && !member.elf->damage.empty()) {
            findings_.error(rule::elf_damaged, member.name, member.elf->damage.message,
                            member.elf->damage.hint("build it again"));
        } else if (!member.elf || !member.elf->dll) {
            if (!file || !member.damage.empty()) return;
            findings_.error(rule::python_abi, member.name, "it is named as a module, and is no DLL",
                            "build it again; if it is a pointer of Git LFS, run `git lfs pull`");
        } else if (!fits_platform(member)) {
            if (!file && !is_needed(member) && has_fitting_dll_) return;
            if (member.elf->dll->is_program ||
                (!file && member.elf->dll->platform.empty() && !is_needed(member)))
                return;
            findings_.error(rule::platform_tag, member.name,
                            fmt::format("it is built for {}, and the wheel is tagged {}",
                                        member.elf->dll->platform.empty() ? "another processor"
                                                                          : member.elf->dll->platform,
                                        join(name_.platforms)),
                            "leave it out, or ship it in that processor's wheel");
        } else if (file && !file->suffix.empty() &&
                   split_once(file->suffix, "-").second != member.elf->dll->platform) {
            findings_.error(rule::python_abi, member.name,
                            "its suffix is another platform's, so no Python looks for it",
                            "take the suffix from the Python that the wheel is for");
        } else if (supplier_of_dll(plain_dll_name(member.name)) == DllSupplier::driver) {
            findings_.error(rule::driver_library, member.name,
                            "it is part of the NVIDIA driver, and works only with its own kernel module",
                            "leave it out: delvewheel takes --exclude " + plain_dll_name(member.name));
        } else if (plain_dll_name(member.name).starts_with("nvrtc64_") && !has_member("nvrtc-builtins64_*")) {
            findings_.error(rule::opened_library, member.name,
                            "it opens nvrtc-builtins64_*.dll by name, which is not in the wheel",
                            "put that DLL beside it under its own name: delvewheel takes --include");
        }
    }

    void check_import(const MemberFacts& binary, const DllImport& import) {
        const auto dependencies = context_.dependencies_of(binary);
        const Dependency* inside = find_first(dependencies, [&](const Dependency& each) {
            return each.name == import.library && (each.found != nullptr || each.unreached != nullptr);
        });
        if (inside != nullptr) {
            const MemberFacts& library = inside->found != nullptr ? *inside->found : *inside->unreached;
            if (inside->found == nullptr) check_way_to(binary, library);
            check_runtime(binary, library);
            bind(binary, import, library, library.name);
            return;
        }
        // Nobody else has a name that delvewheel made.
        const bool is_renamed = without_vendor_hash(import.library) != import.library;
        const DllSupplier supplier = is_renamed ? DllSupplier::unknown : supplier_of_dll(import.library);
        if (supplier == DllSupplier::python) check_python_dll(binary, import.library);
        if (supplier == DllSupplier::system || supplier == DllSupplier::python ||
            supplier == DllSupplier::driver || supplier == DllSupplier::other_driver || import.is_delayed ||
            is_left_outside(binary, import.library))
            return;
        if (supplier == DllSupplier::redistributable) {
            redistributable_.insert(import.library);
            needs_new_mutex_ =
                needs_new_mutex_ || (std::ranges::contains(import.functions, "_Mtx_lock") &&
                                     !std::ranges::contains(import.functions, "_Mtx_init_in_situ"));
            return;
        }
        for (const Supply& supply : context_.expected.supplies) {
            const auto library = supply.libraries.find(import.library);
            if (library != supply.libraries.end() &&
                !bind(binary, import, library->second.file,
                      import.library + " of " + library->second.distribution))
                break;
        }
        if (supplier == DllSupplier::toolkit) {
            check_toolkit_dll(binary, import.library);
        } else if (supplier == DllSupplier::rocm) {
            left_to_system_["ROCm"].insert(import.library);
        } else {
            check_other_dll(binary, import.library, supplier);
        }
    }

    [[nodiscard]] bool is_left_outside(const MemberFacts& binary, const std::string& dll) const {
        return context_.is_left_outside(binary, dll) ||
               matches_any(map_each(context_.expected.external, lower), dll);
    }

    bool bind(const MemberFacts& binary, const DllImport& import, const MemberFacts& library,
              const std::string& place) {
        Strings unbound = import.functions;
        std::erase_if(unbound, [&](const std::string& name) { return library.elf->defined.contains(name); });
        if (unbound.empty() || !library.elf->is_sound()) return true;
        findings_
            .error(rule::undefined_symbol, binary.name,
                   fmt::format("it imports {}, which {} does not export", join_some(unbound), place),
                   "build against the same release of that library that is shipped or required")
            .cause = place;
        return false;
    }

    // Whether Python code that loads DLLs lies in the folder, has its name in a string, or searches.
    [[nodiscard]] bool is_named_by_loader(const std::string& folder) const {
        return std::ranges::any_of(loaders_, [&](const MemberFacts* file) {
            return folder_of(file->name) == folder || file->loading.dll_loader->may_name(base_name(folder));
        });
    }

    void report_unnamed_folder(const std::string& folder) {
        findings_.unproven.push_back(
            {"that the DLLs in " + folder + " are found", "no code that loads DLLs names that folder"});
    }

    void check_way_to(const MemberFacts& binary, const MemberFacts& library) {
        const std::string folder = folder_of(library.name);
        if (is_named_by_loader(folder)) return;
        // The code that delvewheel adds always names its folder.
        const bool may_be_computed = !loaders_.empty() && !folder.ends_with(".libs");
        if (may_be_computed || !imported_.contains(&binary) || imported_.contains(&library)) {
            report_unnamed_folder(folder);
            return;
        }
        findings_
            .error(rule::rpath, binary.name,
                   fmt::format("needs {}, which is inside, but in a folder that Python does not search",
                               library.name),
                   "put it beside the module, or call os.add_dll_directory() before the import, as "
                   "delvewheel does")
            .cause = folder;
    }

    void check_runtime(const MemberFacts& binary, const MemberFacts& runtime) {
        if (!runtime.elf->dll ||
            !matches_any({"msvcp140*", "vcruntime140*", "concrt140*"}, plain_dll_name(runtime.name)))
            return;
        const DllTables& tables = *runtime.elf->dll;
        const Version shipped = tables.file_version.empty() ? tables.linker : tables.file_version;
        const Version& toolset = binary.elf->dll->linker;
        if (toolset.part(0) != 14 || shipped >= toolset || shipped == Version{{14, 0}} ||
            supplier_of_dll(plain_dll_name(binary.name)) == DllSupplier::redistributable)
            return;
        findings_
            .add(error_if(shipped < first_with_constant_mutex()), rule::cxx_runtime, binary.name,
                 fmt::format("it was built with MSVC {}, and {} is of {}", toolset.text(), runtime.name,
                             shipped.text()),
                 "ship the runtime of that toolset; delvewheel takes the first that it finds, so give it "
                 "--add-path")
            .cause = runtime.name;
    }

    void check_python_dll(const MemberFacts& binary, const std::string& dll) {
        if (!dll.starts_with("python3")) return;
        const std::optional<ModuleFile> file = module_file(binary);
        const std::optional<std::string> own = file ? file->python() : std::nullopt;
        const bool is_for_one = name_.abis.size() == 1 && name_.abis[0].starts_with("cp");
        const std::string abi = own ? abi_tag(*own) : is_for_one ? name_.abis[0] : "";
        const bool is_stable = dll == "python3.dll" || dll == "python3t.dll";
        const bool fits = !abi.empty()
                              ? dll == "python" + abi.substr(2) + ".dll" ||
                                    (is_stable && (!abi.ends_with('t') || dll != "python3.dll"))
                              : is_stable || !imported_.contains(&binary) || context_.loading.opens_modules ||
                                    (name_.pythons.size() == 1 && name_.abis[0] == "none" &&
                                     dll == "python" + name_.pythons[0].substr(2) + ".dll");
        if (fits) return;
        findings_.error(rule::python_abi, binary.name,
                        fmt::format("it needs {}, and is meant for {}", dll,
                                    abi.empty() ? "every Python of " + join(name_.pythons, ".") + "-" +
                                                      join(name_.abis, ".")
                                                : abi),
                        abi.empty() ? "compile with Py_LIMITED_API, so that it links python3.dll"
                                    : "build it with the Python that its tag names");
    }

    // torch loads the DLLs of its own build, and pathfinder finds NVIDIA's wheels and a toolkit.
    [[nodiscard]] bool has_loading_dependency() const {
        return std::ranges::any_of(context_.requirements, [](const DeclaredRequirement& each) {
            return !each.is_optional && matches_any({"torch", "cuda_pathfinder"}, each.key);
        });
    }

    [[nodiscard]] bool requires_toolkit(int major) const {
        const std::optional<DeclaredRequirement> toolkit =
            requirement_for(context_.requirements, "cuda-toolkit");
        return toolkit && std::ranges::any_of(std::views::iota(0, 10), [&](int minor) {
                   return allows_release(toolkit->specifiers, {{major, minor}});
               });
    }

    void check_toolkit_dll(const MemberFacts& binary, const std::string& dll) {
        const std::map<int, const NvidiaWheel*> wheels = nvidia_wheels_with_dll(dll);
        for (const auto& [major, wheel] : wheels) {
            if (!requirement_for(context_.requirements, wheel->name) && !requires_toolkit(major)) continue;
            check_way_to_wheel(binary, dll, *wheel);
            return;
        }
        if (context_.is_supplied(dll) || report_other_major(binary, dll, wheels)) return;
        if (has_loading_dependency()) {
            findings_.unproven.push_back(
                {"that " + dll + " is found",
                 "only a torch for that CUDA, or a toolkit on the user's system, has it"});
            return;
        }
        if (imported_.contains(&binary) && loaders_.empty()) {
            findings_.error(
                rule::external_library, binary.name,
                fmt::format("needs {}, but Python will not find it, as it does not search PATH for DLLs",
                            dll),
                "require NVIDIA's wheel, and give its folder to os.add_dll_directory() before the import");
            return;
        }
        left_to_system_["CUDA"].insert(dll);
    }

    bool report_other_major(const MemberFacts& binary, const std::string& dll,
                            const std::map<int, const NvidiaWheel*>& wheels) {
        if (wheels.empty()) return false;
        const std::string& wanted = wheels.begin()->second->name;
        const std::string part = split_once(escaped_name(wanted), "_cu1").first;
        const DeclaredRequirement* other =
            find_first(context_.requirements, [&](const DeclaredRequirement& each) {
                return !each.is_optional &&
                       (split_once(each.key, "_cu1").first == part || each.key == "cuda_toolkit");
            });
        // A wheel with code for both majors may require just the usual one.
        const bool has_both = std::ranges::any_of(context_.dependencies, [&](const auto& user) {
            return std::ranges::any_of(user.second, [&](const Dependency& each) {
                return each.name != dll && split_once(each.name, "_").first == split_once(dll, "_").first;
            });
        });
        if (other == nullptr || has_both) return false;
        findings_.error(rule::dependency, binary.name,
                        fmt::format("it needs {}, and `{}` is for another CUDA major", dll, other->text),
                        "require " + wanted);
        return true;
    }

    void check_way_to_wheel(const MemberFacts& binary, const std::string& dll, const NvidiaWheel& wheel) {
        const std::string folder = windows_folder_of(wheel);
        const auto names = [&](const std::string& path) {
            return std::ranges::any_of(
                loaders_, [&](const MemberFacts* file) { return file->loading.dll_loader->may_name(path); });
        };
        if (has_loading_dependency() || names(folder)) return;
        const bool is_astray = loaders_.empty() ? imported_.contains(&binary) : names("nvidia/bin");
        if (!is_astray) {
            report_unnamed_folder(folder);
            return;
        }
        findings_
            .error(
                rule::dependency, binary.name,
                fmt::format("{} puts {} in {}, and the package never adds that folder to the DLL search path",
                            wheel.name, dll, folder),
                "give that folder to os.add_dll_directory() before the import")
            .cause = folder;
    }

    void check_other_dll(const MemberFacts& binary, const std::string& dll, DllSupplier supplier) {
        if (context_.is_supplied(dll) ||
            (supplier == DllSupplier::torch && requirement_for(context_.requirements, "torch")))
            return;
        if (context_.likely_supplier(binary, split_once(dll, ".").first) != nullptr) {
            of_dependencies_.insert(dll);
            return;
        }
        if (supplier == DllSupplier::torch) {
            findings_
                .add(error_if(imported_.contains(&binary)), rule::dependency, binary.name,
                     fmt::format("it needs {}, and the wheel does not require torch", dll),
                     "require the torch that it was built with")
                .cause = "torch";
            return;
        }
        // Beside modules, a DLL that none of them needs is a plug-in.
        const bool is_plug_in = !imported_.empty() && !imported_.contains(&binary) && !is_needed(binary);
        findings_.add(error_if(!is_plug_in), rule::external_library, binary.name,
                      fmt::format("needs {}, which is neither inside, nor part of Windows or Python", dll),
                      "vendor it with delvewheel, or accept it with --exclude " + shell_quote(dll));
    }

    void report_what_users_install() {
        const auto listed = [](const std::set<std::string>& names) {
            return join({names.begin(), names.end()});
        };
        for (const auto& [toolkit, dlls] : left_to_system_) {
            findings_.warning(
                rule::external_library, "",
                fmt::format("its users must install {} themselves, with {}", toolkit, listed(dlls)),
                "require the wheels that have them; to accept it, pass --exclude " +
                    shell_quote(*dlls.begin()));
        }
        if (!of_dependencies_.empty()) {
            findings_.warning(rule::external_library, "",
                              "a dependency or the system must have " + listed(of_dependencies_) +
                                  ", as the wheel does not",
                              "to prove that, pass --resolve, or --find-links with its wheel");
        }
        if (!redistributable_.empty()) {
            findings_.warning(
                rule::external_library, "",
                fmt::format("its users must install the Visual C++ Redistributable{}, for {}",
                            needs_new_mutex_ ? " " + first_with_constant_mutex().text() + " or later" : "",
                            listed(redistributable_)),
                "vendor it with delvewheel; to accept it, pass --exclude " +
                    shell_quote(*redistributable_.begin()));
        }
    }

    const CheckContext& context_;
    Findings& findings_;
    const WheelName& name_ = context_.artifact.wheel_name.value();
    const std::set<const MemberFacts*> imported_ = context_.imported_binaries();
    const bool has_fitting_dll_ = std::ranges::any_of(
        context_.binaries(), [this](const MemberFacts* each) { return fits_platform(*each); });
    std::vector<const MemberFacts*> loaders_;
    std::map<std::string, std::set<std::string>> left_to_system_;
    std::set<std::string> of_dependencies_;
    std::set<std::string> redistributable_;
    bool needs_new_mutex_ = false;
};

}  // namespace

void check_windows_code(const CheckContext& context, Findings& findings) {
    WindowsCheck(context, findings).run();
}

}  // namespace relctl
