#include "compile/compiler_commands.hpp"

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"

namespace relctl {
namespace {

// So that a file whose name starts with a dash, or with `@`, stays a file.
std::string as_operand(const std::string& path) {
    return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

// nvcc splits values at commas, and hands them to a shell unquoted. Its host compiler does all of
// the preprocessing, so an awkward flag goes straight there, escaped for both.
std::string for_host_compiler(const std::string& flag) {
    std::string escaped;
    for (const char character : shell_quote(flag)) {
        escaped.append(std::string_view("\\,\"").contains(character) ? "\\" : "") += character;
    }
    return "-Xcompiler=" + escaped;
}

std::string through_nvcc(const std::string& flag) {
    return is_word(flag, "_-+=/.") ? flag : for_host_compiler(flag);
}

Strings preprocessor_flags(const BuildSpec& core, const SourceGroup& group) {
    Strings flags = map_each(core.compiled()->include_dirs,
                             [](const std::string& folder) { return "-I" + as_operand(folder); });
    for (const std::string& define : group.defines) flags.push_back("-D" + define);
    return flags;
}

// Under LTO a file is compiled to IR, and the device link makes the cubins.
ArchList lto_compile_archs(const ArchList& archs) {
    ArchList result;
    for (const auto& [stage, targets] : archs.stages) {
        for (const Target& target : targets) {
            result.stages[stage].insert(
                target.kind == CodeKind::ptx ? target : Target{.kind = CodeKind::lto, .arch = stage});
        }
    }
    return result;
}

ArchList device_link_archs(const ArchList& archs) {
    ArchList result;
    for (const auto& [stage, targets] : archs.stages) {
        for (const Target& target : targets) {
            result.stages[stage].insert(target.kind == CodeKind::lto ? Target{.arch = stage} : target);
        }
    }
    return result;
}

Strings own_nvcc_flags(const BuildSpec& core, const TranslationUnit& unit) {
    Strings flags = map_each(preprocessor_flags(core, *unit.group), through_nvcc);
    if (core.compiled()->rdc) flags.emplace_back("-rdc=true");
    for (const std::string& flag : unit.is_cuda() ? unit.group->nvcc_flags : Strings()) {
        const bool is_implied = flag == "-dlto" || flag == "-dc";
        if (!is_implied) {
            flags.push_back(flag.starts_with("-D") && flag.size() > 2 ? through_nvcc(flag) : flag);
        }
    }
    return flags;
}

Strings nvcc_start(const BuildSpec& core, const Toolchain& tools) {
    Strings command{tools.nvcc.value().path(), "-ccbin", tools.cxx.value().path, "-Xcompiler=-fPIC",
                    "-Wno-deprecated-gpu-targets"};
    append(command, compression_flags(core));
    return command;
}

Strings nvcc_command(const BuildSpec& core, const Toolchain& tools, const TranslationUnit& unit) {
    const CompileSettings& settings = *core.compiled();
    Strings command = nvcc_start(core, tools);
    // Without a seed, a file that exports nothing gets the compiler's process number in its names.
    if (tools.nvcc.value().takes_seed) command.push_back("--frandom-seed=" + unit.name);
    append(command, gencode_flags(settings.lto ? lto_compile_archs(unit.group->archs) : unit.group->archs));
    append(command, own_nvcc_flags(core, unit));
    return command;
}

Strings clang_command(const BuildSpec& core, const Toolchain& tools, const TranslationUnit& unit) {
    Strings command{tools.clang.value().path,
                    "-x",
                    "cuda",
                    "-fPIC",
                    "--cuda-path=" + tools.nvcc.value().home,
                    "-Wno-unknown-cuda-version",
                    "--no-cuda-include-ptx=all",
                    "-cuid=" + unit.name};
    for (const Target& target : unit.group->archs.targets()) {
        command.push_back((target.kind == CodeKind::ptx ? "--cuda-include-ptx=sm_" : "--cuda-gpu-arch=sm_") +
                          target.arch.text());
    }
    for (const std::string& folder : tools.nvcc ? tools.nvcc->include_folders : Strings())
        append(command, {"-isystem", folder});
    append(command, preprocessor_flags(core, *unit.group));
    append(command, unit.group->nvcc_flags);
    return command;
}

Strings host_command(const BuildSpec& core, const Toolchain& tools, const TranslationUnit& unit) {
    const bool is_c = unit.source.ends_with(".c");
    Strings command{(is_c ? tools.cc : tools.cxx).value().path, "-fPIC", "-frandom-seed=" + unit.name};
    append(command, preprocessor_flags(core, *unit.group));
    for (const std::string& folder : tools.nvcc ? tools.nvcc->include_folders : Strings())
        append(command, {"-isystem", folder});
    append(command, is_c ? unit.group->c_flags : unit.group->cxx_flags);
    return command;
}

}  // namespace

std::vector<TranslationUnit> units_of(const BuildSpec& core) {
    std::vector<TranslationUnit> units;
    for (const SourceGroup& group : core.groups) {
        for (const std::string& source : group.sources) {
            std::string stem = base_name(source).substr(0, 40);
            std::ranges::replace_if(stem, [](char character) { return !is_word({&character, 1}); }, '_');
            units.push_back(
                {.source = source, .name = stem + "_" + sha256(source).substr(0, 8), .group = &group});
        }
    }
    return units;
}

std::string library_flag(const std::string& library) {
    if (library.starts_with('-') || library.contains('/')) return library;
    return (library.ends_with(".a") || library.contains(".so") ? "-l:" : "-l") + library;
}

Strings libraries_named_in(const Strings& words) {
    Strings names;
    for (const std::string& word : words) {
        if (word.ends_with(".a")) {
            names.push_back(base_name(word.starts_with("-l:") ? word.substr(3) : word));
        } else if (word.starts_with("-l")) {
            names.push_back("lib" + word.substr(2));
        } else if (word == "-static" || word.ends_with("-Bstatic")) {
            names.emplace_back("-static");
        }
    }
    return names;
}

Strings portable_nvcc_flags(const BuildSpec& core, const TranslationUnit& unit) {
    Strings flags = own_nvcc_flags(core, unit);
    flags.emplace_back("-Xcompiler=-fPIC");
    if (!unit.is_cuda()) {
        append(flags, map_each(unit.source.ends_with(".c") ? unit.group->c_flags : unit.group->cxx_flags,
                               for_host_compiler));
    }
    return flags;
}

Strings compression_flags(const BuildSpec& core) {
    return core.environment.compress ? Strings{"--compress-mode=size", "-Xfatbin=-compress-all"} : Strings();
}

Strings compile_command(const BuildSpec& core, const Toolchain& tools, const TranslationUnit& unit,
                        const std::string& scratch) {
    const bool uses_nvcc = unit.is_cuda() && !core.uses_clang();
    Strings command = uses_nvcc        ? nvcc_command(core, tools, unit)
                      : unit.is_cuda() ? clang_command(core, tools, unit)
                                       : host_command(core, tools, unit);
    // Before the recipe's own flags, which may ask for more.
    if (core.environment.splits_debug_info() && (uses_nvcc || !unit.is_cuda()))
        command.insert(command.begin() + 1, uses_nvcc ? "-Xcompiler=-g1" : "-g1");
    const std::string source =
        uses_nvcc && needs_stand_in(unit) ? join_path(scratch, stand_in_for(unit)) : as_operand(unit.source);
    append(command, {"-c", source, "-o", join_path(scratch, unit.object())});
    return command;
}

bool needs_stand_in(const TranslationUnit& unit) {
    return unit.is_cuda() && unit.source.find_first_of("$`',") != std::string::npos;
}

std::string stand_in_for(const TranslationUnit& unit) { return "stand-ins/" + unit.name + ".cu"; }

std::vector<Strings> link_commands(const BuildSpec& core, const Toolchain& tools,
                                   const std::vector<TranslationUnit>& units, const std::string& scratch) {
    const CompileSettings& settings = *core.compiled();
    std::vector<Strings> commands;
    Strings objects =
        map_each(units, [&](const TranslationUnit& unit) { return join_path(scratch, unit.object()); });
    if (settings.rdc) {
        Strings& device_link = commands.emplace_back(nvcc_start(core, tools));
        append(device_link, settings.lto ? Strings{"-dlink", "-dlto"} : Strings{"-dlink"});
        append(device_link, gencode_flags(device_link_archs(core.archs())));
        append(device_link, objects);
        objects.push_back(join_path(scratch, "objects/device_link.o"));
        append(device_link, {"-o", objects.back()});
    }
    // The host compiler links, because `nvcc -shared` adds a container that lists targets and holds no code.
    Strings& link = commands.emplace_back(Strings{tools.cxx.value().path, "-shared", "-Wl,--build-id",
                                                  "-Wl,-z,defs", "-Wl,-z,noexecstack", "-Xlinker", "-soname",
                                                  "-Xlinker", base_name(core.placement.library.value()), "-o",
                                                  join_path(scratch, linked_library)});
    append(link, objects);
    for (const std::string& folder : settings.library_dirs) link.push_back("-L" + as_operand(folder));
    for (const std::string& folder : tools.nvcc ? tools.nvcc->library_folders : Strings())
        link.push_back("-L" + folder);
    append(link, settings.link_flags);
    append(link, map_each(settings.libraries, library_flag));
    link.emplace_back("-Wl,--as-needed");
    if (settings.rdc) link.emplace_back("-lcudadevrt");
    if (core.cuda) link.emplace_back("-lcudart_static");
    append(link, {"-lrt", "-lpthread", "-ldl"});
    return commands;
}

}  // namespace relctl
