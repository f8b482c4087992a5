#include "check/installed.hpp"

#include <fmt/format.h>

#include "artifact/builds.hpp"
#include "artifact/read.hpp"
#include "base/demangle.hpp"
#include "base/embedded.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/process.hpp"
#include "cache/work_folder.hpp"
#include "dependencies/declared.hpp"
#include "dependencies/derive.hpp"
#include "formats/elf/layout.hpp"
#include "gpu/catalog.hpp"
#include "gpu/reach.hpp"
#include "packaging/pythons.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace {

Json describe_environment(const CheckOptions& options) {
    const std::string python = options.python.empty() ? "python3" : options.python;
    const std::string hint = "activate the environment that has it, or name its Python with --python";
    if (!find_program(python)) throw Error(Exit::usage, python + " was not found", hint);
    const WorkFolder work("installed");
    const Outcome outcome =
        run({.arguments = {python, write_embedded("python/describe_installed.py", work.path()).string(),
                           options.installed},
             .separate_errors = true,
             .is_answer = true});
    if (!outcome.ok())
        throw Error(Exit::host, python + " could not list its packages", hint, last_lines(outcome.errors, 5));
    Json facts = parse_json_object(last_lines(outcome.output, 1));
    if (!facts.contains("files"))
        throw Error(Exit::usage, fmt::format("{} is not installed for {}", options.installed, python), hint);
    return facts;
}

// As the wheel that it came from.
ArtifactFacts read_installed(const Json& environment, const ReadOptions& options) {
    const fs::path site = environment.value("site", "");
    ArtifactFacts facts;
    for (const std::string& name : environment.value("files", Strings())) {
        if (!stays_inside(name) || name.ends_with(".pyc")) continue;
        const bool is_there = fs::is_regular_file(site / name);
        if (!is_there && matches_any({"*.so", "*.so.*", "*.bin", "*.py"}, name))
            throw Error(Exit::rule, (site / name).string() + " is missing", "install the package again");
        const bool is_read =
            is_there && (name.contains(".dist-info/") || has_elf_magic(MappedFile(site / name).bytes()));
        facts.members.push_back(is_read ? read_member(name, read_bytes(site / name), options)
                                        : MemberFacts{.name = name});
        if (const auto& elf = facts.members.back().elf;
            elf && !elf->damage.empty() && !elf->damage.is_past_limit)
            throw Error(Exit::rule, (site / name).string() + " is damaged: " + elf->damage.message,
                        "install the package again");
    }
    std::ranges::stable_sort(facts.members, {}, &MemberFacts::name);
    const std::optional<std::string> tag = Headers(facts.dist_info_text("WHEEL").value_or("")).first("Tag");
    const Strings infos = facts.dist_infos();
    if (tag && infos.size() == 1)
        facts.wheel_name = WheelName::try_parse(fs::path(infos[0]).stem().string() + "-" + *tag + ".whl");
    if (!facts.wheel_name || !facts.metadata())
        throw Error(Exit::usage, "that package was not installed from a wheel, so its files are not known",
                    "install it with pip or uv");
    read_merged_builds(facts);
    return facts;
}

class InstalledCheck {
public:
    explicit InstalledCheck(const CheckOptions& options) : environment_(describe_environment(options)) {
        promise_ =
            promise_of(options.gpus.empty() ? Strings{local_gpus} : options.gpus, options.driver, tables_);
        package_ = read_installed(environment_, {.kernels = {.tables = tables_, .gpus = promise_.gpus}});
        for (const auto& [name, version] : environment_.at("versions").items())
            versions_[escaped_name(name)] = version.get<std::string>();
    }

    Suitability run() {
        const ArtifactFacts build = pick_build();
        const std::vector<std::vector<CodeGroup>> code = general_code(build.binaries(), {.tables = tables_});
        for (const std::vector<CodeGroup>& groups : code)
            cuda_ = std::max(cuda_, compiler_of(groups).first(2));
        result_.package = fmt::format(
            "{} {}{}{}, under Python {} on {}", name(), package_.wheel_name.value().version,
            has_its_torch(build) ? ", its build " + build.build->id : "",
            cuda_.empty() ? "" : ", for CUDA " + cuda_.text(), python_, environment_.value("machine", ""));
        check_gpus(code);
        check_requirements(build);
        return std::move(result_);
    }

private:
    [[nodiscard]] std::string name() const { return package_.metadata().value().first("Name").value_or(""); }
    [[nodiscard]] std::string torch_cuda() const { return environment_.at("torch").value("cuda", ""); }

    [[nodiscard]] bool has_its_torch(const ArtifactFacts& facts) const {
        return facts.build != nullptr &&
               (facts.build->torch.empty() ||
                (versions_.contains("torch") && versions_.at("torch").starts_with(facts.build->torch + ".")));
    }

    // As containers/picker.c would. Where none fits, the requirements say so.
    [[nodiscard]] ArtifactFacts pick_build() const {
        const std::vector<ArtifactFacts> builds = builds_in(package_);
        const std::string torch = versions_.contains("torch") ? versions_.at("torch") : "";
        const auto fit = [&](const ArtifactFacts& each) {
            const MergedBuild& build = *each.build;
            return std::tuple(build.abi_tag == abi_tag(python_), torch.starts_with(build.torch + "."),
                              split_once(build.cuda, ".").first ==
                                  (torch_cuda().empty() ? "none" : split_once(torch_cuda(), ".").first));
        };
        return builds.empty() ? package_ : *std::ranges::max_element(builds, {}, fit);
    }

    void check_gpus(const std::vector<std::vector<CodeGroup>>& code) {
        if (code.empty()) {
            result_.lines.push_back({"GPU", "the package has no kernels of its own"});
            return;
        }
        if (promise_.gpus.empty())
            result_.lines.push_back({"GPU", "no NVIDIA driver and GPU were found",
                                     "install the driver; in a container, pass --gpus all"});
        const GpuReach reach(code, tables_);
        for (const Gpu& gpu : promise_.gpus) {
            Suitability::Line& line = result_.lines.emplace_back(
                gpu_title(gpu) + (promise_.driver != 0 ? fmt::format(", driver {}", promise_.driver) : ""));
            const std::optional<int> driver = reach.driver_for(gpu);
            if (!driver) {
                line.finding = "the package lacks code for it, and has " + join(targets_in(code), " ");
                line.remedy =
                    fmt::format("install a build of {} for {}, or compile it with {} in its arch list",
                                name(), gpu.id(), gpu.id());
            } else if (promise_.driver != 0 && *driver > promise_.driver) {
                line.finding = fmt::format("the package needs driver {}", *driver);
                line.remedy = fmt::format(
                    "install that driver or a later one, or a build of {} for an older CUDA", name());
            } else {
                line.finding = *driver == 0
                                   ? "its kernels run"
                                   : fmt::format("its kernels run, with driver {} or later", *driver);
            }
        }
    }

    static Strings targets_in(const std::vector<std::vector<CodeGroup>>& code) {
        std::vector<Target> targets;
        for (const std::vector<CodeGroup>& groups : code) {
            for (const CodeGroup& group : groups) append(targets, group.targets());
        }
        sort_unique(targets);
        return target_names(targets);
    }

    void check_requirements(const ArtifactFacts& build) {
        DeclaredRequirements needed = declared_requirements(
            package_.metadata().value(),
            {.python = python_release(python_).text(), .machine = environment_.value("machine", "")});
        std::erase_if(needed, std::mem_fn(&DeclaredRequirement::is_optional));
        bool has_fitting_torch = versions_.contains("torch");
        for (const DeclaredRequirement& each : needed) {
            const bool is_there = versions_.contains(each.key);
            if (is_there && each.allows(versions_.at(each.key))) continue;
            has_fitting_torch = has_fitting_torch && each.key != "torch";
            result_.lines.push_back({is_there ? each.name + " " + versions_.at(each.key) : "no " + each.name,
                                     "the package requires " + each.without_marker(),
                                     "pip install " + shell_quote(each.without_marker()) +
                                         (is_there && each.key == "torch"
                                              ? fmt::format(", or install a build of {} for your torch, with "
                                                            "--force-reinstall if it has the same version",
                                                            name())
                                              : "")});
        }
        if (has_fitting_torch && (uses_torch(build) || requirement_for(needed, "torch"))) check_torch(build);
        if (!versions_.contains("torch") && uses_torch(build) && !requirement_for(needed, "torch"))
            result_.lines.push_back(
                {"no torch", "the package's binaries need it", "install the torch that it was built with"});
    }

    void check_torch(const ArtifactFacts& build) {
        const std::string cuda = torch_cuda();
        Suitability::Line& line = result_.lines.emplace_back(
            fmt::format("torch {}, for {}", versions_.at("torch"), cuda.empty() ? "no CUDA" : "CUDA " + cuda),
            "it fits the package");
        const bool is_tied = uses_torch(build) || (build.build != nullptr && !build.build->torch.empty());
        if (is_tied && !cuda_.empty() && split_once(cuda, ".").first != cuda_.first(1).text()) {
            line.finding = "the package is for CUDA " + cuda_.first(1).text();
            line.remedy =
                fmt::format("install a torch for that CUDA, or a build of {} for your torch's", name());
        } else if (const Strings unbound =
                       unbound_torch_symbols(build, environment_.at("torch").value("site", ""));
                   !unbound.empty()) {
            line.finding =
                fmt::format("it lacks {} that the package uses, such as {}",
                            counted(unbound.size(), "symbol"), demangle(unbound[0]).substr(0, 120));
            line.remedy =
                fmt::format("install a build of {} for this torch, or compile it against this torch", name());
        }
    }

    const CudaTables& tables_ = builtin_cuda_tables();
    const Json environment_;
    const std::string python_ = environment_.value("python", "");
    std::map<std::string, std::string> versions_;
    Promise promise_;
    ArtifactFacts package_;
    Version cuda_;
    Suitability result_;
};

}  // namespace

Suitability check_installed(const CheckOptions& options) { return InstalledCheck(options).run(); }

}  // namespace relctl
