#include "gpu/tables.hpp"

#include "base/lists.hpp"
#include "yaml/reader.hpp"

namespace relctl {
namespace {

template <typename Row, typename Key>
void put_in_order(std::vector<Row>& rows, Row row, Key Row::* key) {
    std::erase_if(rows, [&](const Row& other) { return other.*key == row.*key; });
    const auto place = std::ranges::upper_bound(rows, row.*key, {}, key);
    rows.insert(place, std::move(row));
}

int capability(Reader& reader, const YamlNode* node) {
    const std::optional<Version> version = reader.version(node);
    if (!version) return 0;
    if (version->parts.size() != 2 || version->part(0) > 99 || version->part(1) > 9) {
        reader.complain(*node, "a compute capability looks like 9.0");
        return 0;
    }
    return (version->part(0) * 10) + version->part(1);
}

void add_toolkit(CudaTables& tables, const YamlNode& row, Reader& reader) {
    if (!reader.mapping(&row, "a toolkit",
                        {"cuda", "ptx", "cubin_driver", "ptx_driver", "gcc", "adds", "drops", "recommended",
                         "shares_kernels"},
                        {"cuda"})) {
        return;
    }
    const Version release = reader.version(row.find("cuda")).value_or(Version{}).first(2);
    const auto after = std::ranges::upper_bound(tables.toolkits, release, {}, &Toolkit::release);
    Toolkit toolkit = after == tables.toolkits.begin() ? Toolkit{} : *std::prev(after);
    toolkit.shares_kernels = reader.boolean(row.find("shares_kernels"))
                                 .value_or(toolkit.release == release && toolkit.shares_kernels);
    toolkit.release = release;
    toolkit.ptx = reader.version(row.find("ptx")).value_or(toolkit.ptx);
    toolkit.cubin_driver = reader.integer(row.find("cubin_driver")).value_or(toolkit.cubin_driver);
    toolkit.ptx_driver = reader.integer(row.find("ptx_driver")).value_or(toolkit.ptx_driver);
    toolkit.gcc = reader.integer(row.find("gcc")).value_or(toolkit.gcc);
    toolkit.recommended = reader.text(row.find("recommended")).value_or(toolkit.recommended);
    append(toolkit.archs, reader.words(row.find("adds")));
    reader.require_few(row, toolkit.archs.size(), "arch");
    for (const std::string& arch : reader.words(row.find("drops"))) std::erase(toolkit.archs, arch);
    put_in_order(tables.toolkits, std::move(toolkit), &Toolkit::release);
}

void add_gpu(CudaTables& tables, const YamlNode& row, Reader& reader) {
    if (!reader.mapping(&row, "a GPU", {"capability", "driver", "label", "names", "tegra", "formerly"},
                        {"capability"})) {
        return;
    }
    Gpu gpu = tables.gpu_of(capability(reader, row.find("capability")));
    append(gpu.names, reader.texts(row.find("names")));
    reader.require_few(row, gpu.names.size(), "name");
    gpu.driver = reader.integer(row.find("driver")).value_or(gpu.driver);
    gpu.label = reader.text(row.find("label")).value_or(gpu.label.empty() ? join(gpu.names) : gpu.label);
    gpu.tegra = reader.boolean(row.find("tegra")).value_or(gpu.tegra);
    if (row.find("formerly") != nullptr) gpu.formerly = capability(reader, row.find("formerly"));
    put_in_order(tables.gpus, std::move(gpu), &Gpu::capability);
}

void add_amd_gpu(CudaTables& tables, const YamlNode& row, Reader& reader) {
    if (!reader.mapping(&row, "a GPU", {"processor", "label", "names", "features"}, {"processor"})) return;
    const std::string processor = reader.text(row.find("processor")).value_or("");
    if (!is_amd_processor(processor)) {
        reader.complain(row, "a processor looks like gfx942");
        return;
    }
    const auto known = std::ranges::find(tables.amd_gpus, processor, &Gpu::processor);
    Gpu& gpu =
        known != tables.amd_gpus.end() ? *known : tables.amd_gpus.emplace_back(Gpu{.processor = processor});
    append(gpu.names, reader.texts(row.find("names")));
    reader.require_few(row, gpu.names.size(), "name");
    gpu.label = reader.text(row.find("label")).value_or(gpu.label.empty() ? join(gpu.names) : gpu.label);
    if (row.find("features") != nullptr) gpu.features = reader.texts(row.find("features"));
}

void add_amd_generic(CudaTables& tables, const YamlNode& row, Reader& reader) {
    const Strings keys{"target", "serves"};
    if (!reader.mapping(&row, "a generic target", keys, keys)) return;
    tables.amd_generics[reader.text(row.find("target")).value_or("")] = reader.texts(row.find("serves"));
}

void add_advisory(CudaTables& tables, const YamlNode& row, Reader& reader) {
    const Strings keys{"compilers", "arch", "report"};
    if (!reader.mapping(&row, "an advisory", keys, keys)) return;
    tables.advisories.push_back({.compilers = map_each(Reader::items(row.find("compilers")),
                                                       [&](const YamlNode* item) {
                                                           return reader.version(item).value_or(Version{});
                                                       }),
                                 .arch = reader.text(row.find("arch")).value_or(""),
                                 .report = reader.text(row.find("report")).value_or("")});
}

}  // namespace

Gpu CudaTables::gpu_of(int capability) const {
    const auto row = std::ranges::find(gpus, capability, &Gpu::capability);
    return row != gpus.end() ? *row : Gpu{.capability = capability};
}

void extend_cuda_tables(CudaTables& tables, const YamlNode& node, Reader& reader) {
    if (!reader.mapping(&node, "`tables`",
                        {"date", "toolkits", "gpus", "advisories", "amd_gpus", "amd_generics", "torch"}))
        return;
    for (const YamlNode* row : Reader::items(node.find("toolkits"))) add_toolkit(tables, *row, reader);
    for (const YamlNode* row : Reader::items(node.find("gpus"))) add_gpu(tables, *row, reader);
    for (const YamlNode* row : Reader::items(node.find("advisories"))) add_advisory(tables, *row, reader);
    for (const YamlNode* row : Reader::items(node.find("amd_gpus"))) add_amd_gpu(tables, *row, reader);
    for (const YamlNode* row : Reader::items(node.find("amd_generics")))
        add_amd_generic(tables, *row, reader);
}

const CudaTables& builtin_cuda_tables() {
    static const CudaTables builtin = [] {
        CudaTables tables;
        Reader reader;
        for (const char* file : {"policies/cuda.yaml", "policies/rocm.yaml"})
            extend_cuda_tables(tables, embedded_yaml(file), reader);
        reader.throw_if_any();
        return tables;
    }();
    return builtin;
}

}  // namespace relctl
