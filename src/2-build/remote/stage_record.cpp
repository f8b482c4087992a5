#include "remote/stage_record.hpp"

#include <cmath>
#include <stage_record.pb.h>

#include "base/hash.hpp"

namespace relctl {
namespace {

using Digests = google::protobuf::RepeatedPtrField<wire::StageRecord::Digest>;

FileHashes from_wire(const Digests& digests) {
    FileHashes hashes;
    for (const auto& each : digests) hashes[each.subject()] = each.digest();
    return hashes;
}

void to_wire(const FileHashes& hashes, Digests& digests) {
    for (const auto& [subject, digest] : hashes) {
        wire::StageRecord::Digest& added = *digests.Add();
        added.set_subject(subject);
        added.set_digest(digest);
    }
}

}  // namespace

StageRecord StageRecord::parse(std::string_view bytes) {
    using Question = StageInputs::Question;
    wire::StageRecord record;
    bool is_sound =
        record.ParseFromString(bytes) && is_sha256(record.key()) && std::isfinite(record.processor_seconds());
    StageResult result{.outputs = from_wire(record.outputs()),
                       .out = record.out(),
                       .err = record.err(),
                       .processor_seconds = record.processor_seconds(),
                       .memory = record.memory(),
                       .digests = from_wire(record.digests()),
                       .markers = {record.markers().begin(), record.markers().end()}};
    for (const auto& each : record.inputs()) {
        is_sound = is_sound && each.question() <= std::to_underlying(Question::working_folder);
        result.inputs.answers[{static_cast<Question>(each.question()), each.subject()}] = each.answer();
    }
    for (const auto& [place, hash] : result.outputs)
        is_sound = is_sound && parse_unsigned(place) && is_sha256(hash);
    if (!is_sound) throw Malformed("a stage's record is damaged");
    return {record.key(), std::move(result)};
}

std::string StageRecord::bytes() const {
    wire::StageRecord record;
    record.set_key(key);
    for (const auto& [question, answer] : result.inputs.answers) {
        wire::StageRecord::Answer& added = *record.add_inputs();
        added.set_question(std::to_underlying(question.first));
        added.set_subject(question.second);
        added.set_answer(answer);
    }
    to_wire(result.outputs, *record.mutable_outputs());
    record.set_out(result.out);
    record.set_err(result.err);
    record.set_processor_seconds(result.processor_seconds);
    record.set_memory(result.memory);
    to_wire(result.digests, *record.mutable_digests());
    record.mutable_markers()->Add(result.markers.begin(), result.markers.end());
    return record.SerializeAsString();
}

}  // namespace relctl
