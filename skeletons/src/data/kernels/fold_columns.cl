// A work-item folds one column of one band of rows. `band` counts elements.
YOKE_KERNEL void yoke_fold_columns(uint64_t first, uint64_t count, int is_aligned, uint64_t band,
                                   uint64_t columns, YOKE_GLOBAL yoke_value* totals YOKE_PARAMETERS) {
  const uint64_t begin = first + yoke_row_of(global_id(), columns) * band;
  const uint64_t end = min(begin + band, first + count);
  if (begin >= end) return;
  uint64_t at = begin + yoke_column_of(global_id(), columns);
  yoke_value total = yoke_value_at(at YOKE_ARGUMENTS);
  for (at += columns; at < end; at += columns) total = YOKE_COMBINE(total, yoke_value_at(at YOKE_ARGUMENTS));
  totals[global_id()] = total;
}
