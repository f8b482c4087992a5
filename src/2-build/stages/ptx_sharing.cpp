// Two torches give a file different text, though its kernels are nearly always the same. So PTX has a second
// key, made by running cicc without its optimiser. It has three parts:
//
//   the device code that the kernels reach   lacks attributes such as __maxnreg__ and __grid_constant__
//   the unoptimised PTX                      lacks hints such as __restrict__ and `#pragma unroll`
//   the text of code with rare attributes    has what both might lack
//
// That run also writes the cell's own stub, and gives its own warnings.

#include "stages/ptx_sharing.hpp"

#include "base/hash.hpp"
#include "compilers/attributes.hpp"
#include "compilers/cicc.hpp"
#include "compilers/device_code.hpp"

namespace relctl {
namespace {

// The key costs a parse of the text. That pays where optimising takes longer, and the sizes tell that.
constexpr std::uintmax_t most_text_for_each_byte_of_ptx = 8;

// Among the digests, which otherwise go by the file that the code came from.
constexpr const char* all_code = "";
constexpr const char* key_pays = "pays";
constexpr const char* obstacle = "obstacle";  // There is no key. It may name the attribute that is why.

std::string rewritten_ptx(const std::string& name, const PtxStage& stage, HeaderPositions positions,
                          const StageServices& services) {
    const fs::path& folder = services.files.intermediates;
    const MappedFile ptx(folder / name);
    const MappedFile stub(folder / stage.stub);
    const auto is_dependency = [&](const std::string& path) {
        return matches_any(services.kernels.dependency_headers, path);
    };
    return stable_ptx(as_text(ptx.bytes()), {positions, is_dependency, as_text(stub.bytes())});
}

class PtxSharing : PtxJob {
public:
    explicit PtxSharing(const PtxJob& job) : PtxJob(job) {}

    // The first cell to come compiles, and the others wait to learn whether a key is worth making.
    std::optional<StageResult> run() {
        std::optional<KeyLocks::Lock> lock(std::in_place, services.locks, advice_key_);
        const std::optional<StageResult> advice =
            services.store.find(advice_key_, [](const StageResult&) { return true; });
        if (advice) lock.reset();
        if (advice && advice->digests.contains(obstacle)) {
            main.report.traits.emplace().hidden_attribute = advice->digests.at(obstacle);
            return compile();
        }
        if (!advice || !advice->digests.contains(key_pays)) return compile_and_offer(std::nullopt);
        const std::optional<StageResult> code = unoptimised();
        if (!code) return compile();
        std::optional<StageResult> result =
            tools.find_or_run(main, key_by(*code), [&] { return compile_and_offer(code); });
        if (!result || !main.report.was_reused) return result;
        main.report.has_shared_kernels = true;
        result->err.insert(0, code->err);
        if (services.kernels.proof) ask_for_proof(*result);
        return result;
    }

private:
    [[nodiscard]] fs::path path_of(const std::string& name) const {
        return services.files.intermediates / name;
    }

    // Nothing if cicc fails so, or writes what is not understood. The stage is then compiled in full.
    std::optional<StageResult> unoptimised() {
        const std::string ptx = "unoptimised." + stage_.ptx;
        std::string source;
        const Tool tool{.stage = main.stage,
                        .command = unoptimised_command(main.command, stage_, ptx),
                        .name = {main.name.file, key_prefix + main.name.stage},
                        .chain_seconds = main.chain_seconds,
                        .report = main.report,
                        .cost = main.report.key_cost,
                        .inputs = main.inputs,
                        .digested = ptx,
                        .finish = [&](StageResult& result) { add_digests(ptx, source, result); },
                        .may_fail = true};
        std::optional<StageResult> result =
            tools.find_or_run(tool, tools.key_of(tool, text.hash()), [&]() -> std::optional<StageResult> {
                if (!text.make()) return std::nullopt;
                const fs::path file = path_of(main.stage.preprocessed);
                source = read_text(file);
                write_file(file, without_forced_inlining(source));
                std::optional<StageResult> made = tools.execute(tool, tools.key_of(tool, text.hash()));
                write_file(file, source);
                return made;
            });
        fs::remove(path_of(ptx));
        StageTraits& traits = main.report.traits.emplace();
        if (result && result->digests.contains(obstacle))
            traits.hidden_attribute = result->digests.at(obstacle);
        if (!result || !result->digests.contains(all_code)) return std::nullopt;
        traits.device_code = result->digests;
        return result;
    }

    void add_digests(const std::string& name, std::string_view source, StageResult& result) const {
        result.err = with_forced_inlining(result.err);
        const bool is_fixed = services.kernels.positions == HeaderPositions::fixed;
        const std::string ptx = rewritten_ptx(
            name, stage_, is_fixed ? HeaderPositions::numbered : HeaderPositions::kept, services);
        const MappedFile file(path_of(stage_.device_code));
        const std::optional<DeviceCode> code = reachable_device_code(as_text(file.bytes()), ptx);
        if (!code) return;
        if (const auto attributed = text_with_rare_attributes(source, code->lines)) {
            result.digests = code->hash_by_file;
            result.digests[all_code] = code->hash + sha256(ptx) + sha256(*attributed);
        } else {
            result.digests[obstacle] = attributed.error();
        }
    }

    // The project's own files count whole. So the key is trusted only with what differs between cells, and
    // never with an edit.
    [[nodiscard]] std::string key_by(const StageResult& code) const {
        std::string digests = code.digests.at(all_code);
        for (const auto& [file, digest] : code.digests) {
            if (!file.empty() && services.is_source(file))
                digests += services.files.look_at(file).content.hash;
        }
        Tool tool = main;
        tool.command.key = key_without_dialect(main.command);
        return tools.key_of(tool, digests);
    }

    std::optional<StageResult> compile_and_offer(std::optional<StageResult> code) {
        const std::optional<StageResult> result = compile();
        if (!result || main.report.not_stored) return result;
        const bool is_worth_it = fs::file_size(path_of(stage_.ptx)) * most_text_for_each_byte_of_ptx >=
                                 fs::file_size(path_of(main.stage.preprocessed));
        if (is_worth_it && !code) code = unoptimised_after(*result);
        StageResult advice;
        if (code && offer(*result, *code)) advice.digests[key_pays];
        if (is_worth_it && !code) advice.digests[obstacle] = main.report.traits.value().hidden_attribute;
        tools.save(main, advice_key_, advice);
        return result;
    }

    // An nvcc that takes no seed may name the module anew in each run, so the first run's files are put back.
    std::optional<StageResult> unoptimised_after(const StageResult& result) {
        const Strings files = intermediates_in(main.command.line);
        std::map<std::string, std::string> contents;
        for (const auto& [place, hash] : result.outputs) {
            const std::string& name = files.at(std::stoul(place));
            if (name != stage_.ptx) contents[name] = read_text(path_of(name));
        }
        std::optional<StageResult> code = unoptimised();
        for (const auto& [name, content] : contents) write_file(path_of(name), content);
        return code;
    }

    // Only the PTX and the optimiser's messages are shared. In all else the two runs must agree.
    bool offer(StageResult result, const StageResult& code) {
        const bool agrees =
            std::ranges::includes(result.outputs, code.outputs) && result.err.starts_with(code.err);
        if (!agrees || main.report.not_stored) return false;
        std::erase_if(result.outputs,
                      [&](const auto& output) { return code.outputs.contains(output.first); });
        result.err.erase(0, code.err.size());
        tools.save(main, key_by(code), result);
        return true;
    }

    void ask_for_proof(const StageResult& shared) {
        CallStage full = main.stage;
        full.name = proof_prefix + full.name;
        full.command.key += " in full " + text.hash();
        full.preprocessor.reset();
        full.after.clear();
        full.ptx.value().toolkit.clear();
        Tool tool{.stage = full,
                  .command = full.command,
                  .report = main.report,
                  .cost = main.cost,
                  .inputs = full.inputs};
        add_ptx_rewrite(tool, services);
        const std::string& hash = shared.outputs.begin()->second;
        KernelProof& proof = *services.kernels.proof;
        if (const std::optional<StageResult> earlier = services.store.find(
                tools.key_of(tool, ""),
                [&](const StageResult& stored) { return tools.is_current(tool, stored); })) {
            proof.conclude(main.name, std::ranges::includes(earlier->outputs, shared.outputs));
        } else if (proof.is_cheapest(shared.processor_seconds) && text.make()) {
            proof.choose({.plan = {.stages = {full}, .variables = plan.variables},
                          .call = call,
                          .name = main.name,
                          .ptx_hash = hash,
                          .seconds = shared.processor_seconds},
                         services.files.intermediates);
        }
    }

    const PtxStage& stage_ = main.stage.ptx.value();
    const std::string advice_key_ = sha256("advice " + stage_.toolkit + key_without_dialect(main.command) +
                                           services.files.look_at(main.stage.file).content.hash);
};

}  // namespace

void add_ptx_rewrite(Tool& tool, const StageServices& services) {
    const std::optional<HeaderPositions> positions = services.kernels.positions;
    if (!positions || !tool.stage.ptx) return;
    tool.command.key += " rewritten " + std::to_string(std::to_underlying(*positions));
    tool.finish = [&stage = *tool.stage.ptx, &services, positions](StageResult& /*result*/) {
        write_file(services.files.intermediates / stage.ptx,
                   rewritten_ptx(stage.ptx, stage, *positions, services));
    };
}

bool may_share_ptx(const CallStage& stage, const KernelSettings& settings) {
    return stage.ptx && !stage.ptx->toolkit.empty() && stage.ptx->toolkit == settings.sharing_toolkit;
}

std::optional<StageResult> share_or_compile_ptx(const PtxJob& job) { return PtxSharing(job).run(); }

}  // namespace relctl
