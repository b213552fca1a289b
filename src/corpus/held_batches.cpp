#include "corpus/held_batches.hpp"

#include <string>

#include "corpus/varint.hpp"
#include "polya/interrupt.hpp"

namespace polya {
namespace {

void append_row(std::string& out, const Batch& batch, std::size_t row) {
  append_varint(out, batch.documents[row].size());
  for (const WordId word : batch.documents[row]) append_varint(out, word);
  append_varint(out, batch.unknown[row]);
  append_varint(out, batch.table.passage(row));
  if (batch.table.passage(row) > 1) return;
  append_sized(out, batch.table.id(row));
  const std::vector<Field> fields = batch.table.fields(row);
  append_varint(out, fields.size());
  for (const Field& field : fields) {
    append_sized(out, field.name);
    append_sized(out, field.value);
  }
}

void take_row(const char*& in, Batch& batch) {
  std::vector<WordId>& tokens = batch.documents.tokens;
  for (auto left = take_varint(in); left > 0; --left) {
    tokens.push_back(static_cast<WordId>(take_varint(in)));
  }
  batch.documents.offsets.push_back(tokens.size());
  batch.unknown.push_back(take_varint(in));
  if (take_varint(in) > 1) return batch.table.add_passage();
  const std::string_view id = take_sized(in);
  std::vector<Field> fields(take_varint(in));
  for (Field& field : fields) {
    field.name = take_sized(in);
    field.value = take_sized(in);
  }
  batch.table.add(id, fields);
}

}  // namespace

void HeldBatches::add(const Batch& batch) {
  std::string bytes;
  for (std::size_t row = 0; row < batch.documents.size(); ++row) append_row(bytes, batch, row);
  spool_.append(std::as_bytes(std::span(bytes)));
  sizes_.push_back(bytes.size());
  columns_ = batch.table.without_rows();
}

void HeldBatches::for_each(const std::function<void(Batch&)>& visit) const {
  std::string bytes;
  for (std::uint64_t offset = 0; const std::size_t size : sizes_) {
    check_interrupt();
    bytes.resize(size);
    spool_.read(offset, std::as_writable_bytes(std::span(bytes)));
    offset += size;
    Batch batch{.table = columns_};
    for (const char* in = bytes.data(); in != bytes.data() + size;) take_row(in, batch);
    visit(batch);
  }
}

}  // namespace polya
