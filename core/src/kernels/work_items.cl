// Where a work-item is. With no axis, each function counts through all axes, with axis 0 the fastest.

#ifdef YOKE_DETAIL_HAS_AXES
#define YOKE_DETAIL_INDEX(id, size) (id(0) + size(0) * (id(1) + size(1) * id(2)))
#define YOKE_DETAIL_COUNT(size) (size(0) * size(1) * size(2))

YOKE_DETAIL_OVERLOAD uint32_t local_id(int axis) { return YOKE_DETAIL_LOCAL_ID(axis); }
YOKE_DETAIL_OVERLOAD uint32_t group_id(int axis) { return YOKE_DETAIL_GROUP_ID(axis); }
YOKE_DETAIL_OVERLOAD uint32_t group_size(int axis) { return YOKE_DETAIL_GROUP_SIZE(axis); }
YOKE_DETAIL_OVERLOAD uint32_t group_count(int axis) { return YOKE_DETAIL_GROUP_COUNT(axis); }
YOKE_DETAIL_OVERLOAD uint64_t global_id(int axis) {
  return (uint64_t)group_id(axis) * group_size(axis) + local_id(axis);
}
YOKE_DETAIL_OVERLOAD uint64_t global_size(int axis) { return (uint64_t)group_count(axis) * group_size(axis); }
#else  // It is launched in a line.
#define YOKE_DETAIL_INDEX(id, size) id(0)
#define YOKE_DETAIL_COUNT(size) size(0)
#endif

YOKE_DETAIL_OVERLOAD uint32_t local_id(void) {
  return YOKE_DETAIL_INDEX(YOKE_DETAIL_LOCAL_ID, YOKE_DETAIL_GROUP_SIZE);
}
YOKE_DETAIL_OVERLOAD uint32_t group_id(void) {
  return YOKE_DETAIL_INDEX(YOKE_DETAIL_GROUP_ID, YOKE_DETAIL_GROUP_COUNT);
}
YOKE_DETAIL_OVERLOAD uint32_t group_size(void) { return YOKE_DETAIL_COUNT(YOKE_DETAIL_GROUP_SIZE); }
YOKE_DETAIL_OVERLOAD uint32_t group_count(void) { return YOKE_DETAIL_COUNT(YOKE_DETAIL_GROUP_COUNT); }
YOKE_DETAIL_OVERLOAD uint64_t global_id(void) { return (uint64_t)group_id() * group_size() + local_id(); }
YOKE_DETAIL_OVERLOAD uint64_t global_size(void) { return (uint64_t)group_count() * group_size(); }
