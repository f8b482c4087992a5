#include "toolchain/python.hpp"

#include <ctime>
#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/interrupt.hpp"
#include "base/json.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "packaging/names.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/index_settings.hpp"

namespace relctl {
namespace {

std::string site_hook() { return std::string(embedded_files().at("python/sitecustomize.py")); }

// Build tools make the same files on any processor, and only this one's run at full speed.
void use_native_tools(HostPython python, const fs::path& folder) {
    python.machine = host_machine();
    for (const auto& [name, version] : installed_versions(folder)) {
        if (!matches_any({"cmake", "ninja", "patchelf"}, name)) continue;
        remove_tree(folder / fmt::format("{}-{}.dist-info", name, version));
        const std::string pin = fmt::format("{}=={}", name, version);
        install_python_packages(python, {.asks = {pin}}, Pins{{pin, {}}}, {}, folder);
    }
}

bool is_whole_set(const fs::path& folder) { return fs::exists(folder / "sitecustomize.py"); }

// By the files that came from wheels. The installer's own differ from one machine to the next.
std::string digest_of_set(const fs::path& folder) {
    Hasher hasher;
    for (const std::string& record : expand_glob(folder, "*.dist-info/RECORD")) {
        for (const std::string& line : split_lines(read_text(folder / record))) {
            const bool is_installers = line.starts_with("bin/") || line.starts_with("../") ||
                                       line.contains("/direct_url.json,") || line.contains("/uv_cache.json,");
            if (!is_installers) hasher.add(as_bytes(line));
        }
    }
    return hasher.hex();
}

fs::path install_set(const HostPython& python, const PackageRequest& request, const std::optional<Pins>& pins,
                     const TorchSource& torch) {
    const WorkFolder work("packages");
    const fs::path fresh = work.path() / "set";
    fs::create_directory(fresh);
    if (!request.asks.empty()) install_python_packages(python, request, pins, torch, fresh);
    const auto finish = [&](const fs::path& folder) {
        fs::rename(fresh, folder);
        if (python.machine != host_machine()) use_native_tools(python, folder);
        write_file(folder / "sitecustomize.py", site_hook());
        // Only for speed, so a file that does not compile is no fault. Most of torch is never imported.
        if (!fs::exists(folder / "torch"))
            run({.arguments = {python.program.string(), "-I", "-m", "compileall", "-qq", "-j0",
                               folder.string()},
                 .unset = {"SOURCE_DATE_EPOCH"}});
    };
    return cached_folder(
        CacheEntry(Section::python,
                   sha256(python.identity + site_hook() + digest_of_set(fresh)).substr(0, 16)),
        finish, is_whole_set);
}

}  // namespace

HostPython builders_python(const std::string& version, const Lock* lock, const std::string& machine) {
    const Image builder = obtain_builder({.python = version, .lock = lock});
    return {.program = builder.root / builder_prefix / "bin/python3",
            .identity = version + machine,
            .is_builders = true,
            .machine = machine,
            .version = version,
            .lock = lock,
            .packages = builder.packages};
}

HostPython host_python(const Engine& engine, const std::optional<std::string>& version, const Lock* lock,
                       const std::string& machine) {
    const std::string wanted = version.value_or(default_python);
    if (engine.is_isolated()) return builders_python(wanted, lock, machine);

    Strings candidates{fmt::format("/opt/python/{}-{}/bin/python", python_tag(wanted), abi_tag(wanted)),
                       "python" + wanted};
    if (!version) candidates.emplace_back("python3");
    for (const std::string& candidate : candidates) {
        if (!find_program(candidate)) continue;
        const Outcome found =
            run({.arguments = {candidate, "-c", "import pip, sys; print(sys.executable); print(sys.version)"},
                 .separate_errors = true});
        if (found.ok())
            return {.program = split_once(found.output, "\n").first,
                    .identity = found.output,
                    .version = wanted,
                    .lock = lock};
    }
    throw Error(Exit::host, fmt::format("this machine has no Python {} with pip", version.value_or("3")),
                "install it, or use another --engine");
}

PythonPackages python_packages(const HostPython& python, Strings requirements, const TorchSource& torch,
                               bool use_cache) {
    constexpr std::time_t day = 86400;
    static const std::string this_run = random_suffix();
    const PackageRequest request = python_request(python, std::move(requirements), torch);
    const Lock* lock = python.lock;
    const Pins* locked = lock != nullptr ? lock->find(request) : nullptr;
    const Json choice = locked != nullptr
                            ? Json(*locked)
                            : Json::array({torch.index, index_digest(),
                                           lock != nullptr ? lock->preferences_for(request) : Environment()});
    // It names the folder that these requirements last gave.
    const CacheEntry answer(
        Section::python,
        digest_of({python.identity, request.platform, request.asks, choice, site_hook()}).substr(0, 16));
    const fs::path file = answer.claim();
    const FileLock fetching = answer.lock("fetching Python packages");
    Json last = load_checked(file);
    if (last.is_null()) last = Json::object();
    const auto known = [&] { return CacheEntry(Section::python, last.value("folder", "none")); };
    const bool may_use = is_whole_set(known().path()) && (use_cache || last.value("run", "") == this_run);
    if (!may_use || (locked == nullptr && std::time(nullptr) - last.value("time", std::time_t{}) > day)) {
        try {
            const std::optional<Pins> pins = choose_python_packages(python, request, torch, use_cache);
            const fs::path folder = install_set(python, request, pins, torch);
            last = {{"folder", folder.filename().string()},
                    {"pins", pins},
                    {"time", std::time(nullptr)},
                    {"run", this_run}};
            save_checked(file, last);
        } catch (const Error& error) {
            throw_if_interrupted();
            if (!may_use) throw;
            warn(std::string(error.what()) + ", so the versions of an earlier run are used");
        }
    }
    if (lock != nullptr && locked == nullptr && !request.asks.empty()) lock->warn_of_lack(request);
    answer.touch();
    known().touch();
    PythonPackages packages{.folder = known().path(),
                            .sets = python.packages,
                            .extended = lock != nullptr ? lock->extensions_of(request) : PackageSets()};
    packages.extended.erase(request);
    if (!request.asks.empty() && !last["pins"].is_null()) last["pins"].get_to(packages.sets[request]);
    return packages;
}

std::map<std::string, std::string> installed_versions(const fs::path& folder) {
    std::map<std::string, std::string> versions;
    for (const std::string& record : expand_glob(folder, "*.dist-info")) {
        const auto [name, version] = split_once(fs::path(record).stem().string(), "-");
        versions[escaped_name(name)] = version;
    }
    return versions;
}

Mount python_packages_mount(const fs::path& folder) { return {.host = folder, .guest = "/relctl/python"}; }

void add_python_packages(Job& job, const Engine& engine, const fs::path& folder) {
    const Mount mount = python_packages_mount(folder);
    std::erase_if(job.mounts, [&](const Mount& other) { return other.guest == mount.guest; });
    const std::string path = engine.path_of(job.mounts.emplace_back(mount));
    if (std::exchange(job.environment["PYTHONPATH"], path) != path)
        job.environment["PATH"] = path + "/bin:" + job.environment["PATH"];
    job.environment["PYTHONDONTWRITEBYTECODE"] = "1";
    job.environment["PYTHONHASHSEED"] = "0";
    if (!job.network) job.environment["PIP_NO_INDEX"] = "1";
    // The builder's Python would otherwise give each extension an RPATH into the builder.
    job.environment["LDSHARED"] = "gcc -shared";
    job.environment["LDCXXSHARED"] = "g++ -shared";
}

}  // namespace relctl
