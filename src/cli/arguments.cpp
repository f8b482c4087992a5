#include <CLI/CLI.hpp>

#include "base/lists.hpp"
#include "cli/commands.hpp"

namespace relctl {
namespace {

const Strings& plain_formats() {
    static const Strings formats{"text", "json"};
    return formats;
}

const Strings& all_formats() {
    static const Strings formats{"text", "json", "github", "html"};
    return formats;
}

// Each takes one value and may be repeated, so that it never swallows a path that follows it.
CLI::Option* add_list(CLI::App& command, const std::string& name, Strings& values, const std::string& kind,
                      const std::string& help) {
    return command.add_option(name, values, help)->type_name(kind)->allow_extra_args(false);
}

void add_engine(CLI::App& command, std::string& engine) {
    command
        .add_option("--engine", engine,
                    "auto tries docker, podman, then bwrap; host is for a job in a manylinux image")
        ->check(CLI::IsMember({"auto", "docker", "podman", "bwrap", "host"}))
        ->type_name("");
}

class Arguments {
public:
    Arguments() {
        app_.set_version_flag("--version", "relctl " RELCTL_VERSION);
        app_.add_option("--format", format_)->check(CLI::IsMember(all_formats()))->group("");
        app_.require_subcommand(0, 1);
        app_.footer(
            "Exit status: 0 done, 1 an artifact breaks a rule, 2 wrong usage or recipe, 3 a build failed,\n4 "
            "the release is incomplete, 5 the machine lacks something.\n\nExample: relctl build --recipe "
            "release.yaml");
        add_release_commands();
        add_check_commands();
        add_wheel_commands();
        add_machine_commands();
    }

    // The command holds on to these arguments.
    static Invocation parse(const std::shared_ptr<Arguments>& self, int count, const char* const* arguments) {
        CLI::App& app = self->app_;
        try {
            app.parse(count, arguments);
        } catch (const CLI::Success& request) {
            std::ostringstream text;
            app.exit(request, text);
            return {.command = [help = text.str()] { return Report{.text = help, .json = {{"text", help}}}; },
                    .format = "text"};
        } catch (const CLI::ParseError& error) {
            const std::string command =
                app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
            throw Error(Exit::usage, error.what(), "see `relctl " + command + "--help`");
        }
        if (app.get_subcommands().empty()) {
            throw Error(Exit::usage, "no command was given", "see `relctl --help`");
        }
        // An unset variable in a CI script must not switch a gate off.
        for (const CLI::Option* option : app.get_subcommands()[0]->get_options()) {
            if (std::ranges::any_of(option->results(),
                                    [](const std::string& value) { return trim(value, ", \t").empty(); })) {
                throw Error(Exit::usage, option->get_name() + " was given an empty value",
                            "give it one, or leave the flag out");
            }
        }
        return {.command = [self] { return self->commands_.at(self->app_.get_subcommands()[0])(); },
                .format = self->format_};
    }

private:
    CLI::App& add(const std::string& name, const std::string& summary, const std::string& example,
                  const Strings& formats, std::function<Report()> call) {
        CLI::App* command = app_.add_subcommand(name, summary);
        command->footer("Example: relctl " + name + " " + example);
        command->add_option("--format", format_, "Results go to standard output, progress to standard error")
            ->check(CLI::IsMember(formats))
            ->type_name("");
        commands_[command] = std::move(call);
        return *command;
    }

    void add_recipe(CLI::App& command) {
        command.add_option("--recipe", flags_.recipe, "The recipe")->type_name("FILE")->capture_default_str();
        command.add_option("--machine", flags_.machine, "Only this processor's cores and wheels")
            ->type_name("NAME");
    }

    void add_building(CLI::App& command) {
        add_recipe(command);
        add_engine(command, flags_.engine);
        command.add_option("-j,--jobs", flags_.jobs, "Default: what the processors and the memory allow")
            ->check(CLI::Range(1, 4096))
            ->type_name("N");
        add_list(command, "--cuda-home", flags_.cuda_homes, "DIR",
                 "A toolkit for --engine host; repeat it for each CUDA");
    }

    void add_releasing(CLI::App& command) {
        add_building(command);
        command.add_option("--out", flags_.out, "Receives only files that can be uploaded")
            ->type_name("DIR")
            ->capture_default_str();
        command.add_option("--cores", flags_.cores, "Default: .relctl/cores beside the recipe")
            ->type_name("DIR");
        command.add_flag("--no-cache", flags_.no_cache,
                         "Ignore compiled and compressed results; toolchains are kept");
    }

    void add_release_commands() {
        CLI::App& build =
            add("build", "Build every core, then assemble and check the wheels", "--recipe release.yaml",
                all_formats(), [this] { return build_command(flags_); });
        add_releasing(build);
        CLI::Option* only = add_list(build, "--core", flags_.only, "TAG", "Only these cores, and no wheel");
        build.add_option("--archs", flags_.archs, "Try another arch list; assemble refuses such a core")
            ->type_name("LIST")
            ->needs(only);
        build.add_flag("--in-place", flags_.in_place, "Copy the cores into the package's sources")
            ->needs(only);
        add_releasing(add("assemble", "Gate, assemble and check from cores built earlier",
                          "--cores cores --out dist", all_formats(),
                          [this] { return assemble_command(flags_); }));
        add_recipe(add("plan", "Show what build would do", "--format json", plain_formats(),
                       [this] { return plan_command(flags_); }));
        CLI::App& tune = add("tune", "Build once, and advise a cheaper arch list", "--core cu13",
                             plain_formats(), [this] { return tune_command(flags_); });
        add_building(tune);
        add_list(tune, "--core", flags_.only, "TAG", "Only these cores");
    }

    void add_check_commands() {
        CLI::App& check = add("check", "Gate wheels, sdists or libraries before upload",
                              "dist --gpu T4 --gpu H100 --driver 535", all_formats(),
                              [this] { return check_command(check_); });
        check.add_option("PATH", check_.paths, "Wheels, sdists, shared libraries or folders of them")
            ->required()
            ->type_name("");
        check.add_option("--recipe", check_.recipe, "Also hold them to this recipe")->type_name("FILE");
        check.add_option("--policy", check_.policy, "A level to hold them to, such as manylinux_2_28")
            ->type_name("NAME");
        add_list(check, "--gpu", check_.gpus, "GPU", "A promised GPU: H100, \"rtx 4090\", 9.0 or sm_90");
        check.add_option("--driver", check_.driver, "The oldest promised driver: 580 or 580.65.06")
            ->type_name("N");
        add_list(check, "--exclude", check_.exclude, "GLOB", "A library that is left outside on purpose");
        check.add_option("--index", check_.index, "other drops the rules that are PyPI's alone")
            ->check(CLI::IsMember({"pypi", "other"}))
            ->type_name("");
        check.add_option("--max-size", check_.max_size, "The limit on a file, such as 400MiB")
            ->type_name("SIZE");
        check.add_option("--baseline", check_.baseline, "The last release, to compare with")
            ->type_name("WHEEL");
        add("inspect", "Show what is inside, which GPU loads what, and where the bytes go",
            "dist/demo-1.0-py3-none-manylinux_2_28_x86_64.whl", all_formats(),
            [this] { return inspect_command(check_.paths); })
            .add_option("PATH", check_.paths, "Wheels, shared libraries or folders of them")
            ->required()
            ->type_name("");
    }

    void add_wheel_commands() {
        CLI::App& repair = add("repair", "Vendor outside libraries into a wheel, and retag it",
                               "demo-1.0-cp312-cp312-linux_x86_64.whl -w dist --exclude 'libcublas*'",
                               all_formats(), [this] {
                                   repair_.out = flags_.out;
                                   return repair_command(repair_);
                               });
        repair.add_option("WHEEL", repair_.wheels, "The wheels")->required()->type_name("");
        repair.add_option("-w,--out,--wheel-dir", flags_.out, "Receives the repaired wheels")
            ->type_name("DIR")
            ->capture_default_str();
        repair
            .add_option("--policy,--plat", repair_.policy, "Default: the oldest level that the wheel allows")
            ->type_name("NAME")
            ->envname("AUDITWHEEL_PLAT");
        repair.add_flag("--only-plat", repair_.only_policy,
                        "Do not add an older tag that the wheel also earns");
        add_list(repair, "--exclude", repair_.exclude, "GLOB", "Leave this library outside");
        add_list(repair, "--include", repair_.include, "GLOB",
                 "Vendor this library, though the policy allows it outside");
        repair
            .add_option("--lib-dir", repair_.library_folder, "Their folder in the wheel; default: NAME.libs")
            ->type_name("DIR");

        CLI::App& verify = add("verify", "Install a wheel and run it, on the GPU if there is one",
                               "dist/*.whl --recipe release.yaml --require-gpu", plain_formats(), [this] {
                                   verify_.wheel = wheel_;
                                   return verify_command(verify_);
                               });
        verify.add_option("WHEEL", wheel_, "The wheel")->required()->type_name("");
        verify
            .add_option("--recipe", verify_.recipe,
                        "Has the smoke command; default: release.yaml, if it exists")
            ->type_name("FILE");
        verify.add_flag("--require-gpu", verify_.require_gpu, "Exit 5 unless a core ran on a GPU");
        verify.add_option("--python", verify_.python, "The Python to install into a new environment of")
            ->type_name("PROGRAM")
            ->capture_default_str();
        verify.add_flag("--borrow-packages", verify_.borrow_packages,
                        "Use that Python's packages as the dependencies, and download nothing");
        verify.add_flag("--no-jit", verify_.skip_jit, "Skip the run under CUDA_FORCE_PTX_JIT");
        add_engine(verify, verify_.engine);
    }

    void add_machine_commands() {
        CLI::App& init = add("init", "Write a recipe for the project in this folder", "--ci github",
                             plain_formats(), [this] {
                                 init_.recipe = flags_.recipe;
                                 return init_command(init_);
                             });
        init.add_option("--recipe", flags_.recipe, "The file to write")
            ->type_name("FILE")
            ->capture_default_str();
        init.add_option("--ci", init_.ci, "Also write a release pipeline")
            ->check(CLI::IsMember({"github"}))
            ->type_name("");
        init.add_flag("--force", init_.force, "Replace the file if it exists");
        CLI::App& doctor =
            add("doctor", "Report this machine's engines, toolkits, driver and GPUs", "--format json",
                plain_formats(), [this] { return doctor_command(flags_.cuda_homes); });
        add_list(doctor, "--cuda-home", flags_.cuda_homes, "DIR", "Also look at this toolkit");
        CLI::App& cache = add("cache", "Show or prune the cache", "prune --max-size 5GB", plain_formats(),
                              [this] { return cache_command(cache_); });
        cache.add_option("ACTION", cache_.action, "With no limit, prune removes every result")
            ->check(CLI::IsMember({"show", "prune"}))
            ->type_name("");
        cache.add_flag("--all", cache_.all, "Toolchains too");
        cache
            .add_option("--older-than", cache_.unused_days, "Only what has not been used for this many days")
            ->check(CLI::Range(0, 100000))
            ->type_name("DAYS");
        cache.add_option("--max-size", cache_.max_size, "Only the least recently used, down to this size")
            ->type_name("SIZE");
        add("schema", "Print the recipe's JSON Schema, for editors", "> relctl.schema.json", plain_formats(),
            schema_command);
    }

    CLI::App app_{
        "Builds CUDA wheels, and proves before upload that they load on the systems and GPUs that you "
        "promise.",
        "relctl"};
    std::map<const CLI::App*, std::function<Report()>> commands_;
    std::string format_ = "text";
    std::string wheel_;
    RecipeFlags flags_;
    CheckOptions check_;
    RepairOptions repair_;
    VerifyOptions verify_;
    InitOptions init_;
    CacheFlags cache_;
};

}  // namespace

Invocation parse_arguments(int count, const char* const* arguments) {
    return Arguments::parse(std::make_shared<Arguments>(), count, arguments);
}

}  // namespace relctl
