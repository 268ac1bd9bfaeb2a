#pragma once

#include <ankerl/unordered_dense.h>

#include "reports/lint/sample_workgroup.h"
#include "reports/lint/subject.h"

namespace sheen::linting {

// Which invocations of a sample have accessed each scalar of shared memory since the last barrier. It reports the
// races.
class SharedLog {
 public:
  SharedLog(Subject& subject, const SampleWorkgroup& sample) : subject_(subject), sample_(sample) {}

  // A load, a store or an atomic. A load or a store is ignored unless its indices are known.
  void add(Id access, Lanes active);
  void pass_barrier() {
    since_ = static_cast<uint32_t>(accesses_.size());
    first_guess_since_ = static_cast<uint32_t>(guesses_.size());
  }
  void pass_subgroup_operation() { since_subgroup_operation_ = static_cast<uint32_t>(accesses_.size()); }

  // Around an arm whose condition is not known. It `rejoins` unless it ends by leaving for somewhere else.
  void enter_guess(Id condition, size_t arm, bool rejoins);
  void leave_guess();

 private:
  struct Guess {
    uint32_t outer = 0;
    Id condition;
    size_t arm = 0;
    bool rejoins = true;
    bool is_open = true;
  };
  struct Access {
    Id instruction;
    uint32_t guess = 0;
  };
  // The lanes of one access that touched a scalar.
  struct Touch {
    uint32_t access = 0;
    Lanes lanes = 0;
  };
  struct Cell {
    Touch write;
    Touch read;
    Touch earlier_read;  // by other lanes
  };
  struct Target {
    uint64_t address;
    Lanes lanes;
  };

  bool find_targets(const Inst& access, Lanes active, std::vector<Target>& targets) const;
  bool may_both_run(uint32_t earlier_guess) const;
  bool swaps(const Touch& read, Lanes lanes) const;
  bool overwrites(const Touch& write, const Inst& access, Lanes lanes) const;
  void check(const Touch& earlier, const Touch& now);
  void report(Id earlier, size_t earlier_lane, Id later, size_t later_lane);

  Subject& subject_;
  const SampleWorkgroup& sample_;
  std::vector<Guess> guesses_{1};
  uint32_t guess_ = 0;
  std::vector<Access> accesses_{1};
  uint32_t since_ = 1;              // the first access after the last barrier
  uint32_t first_guess_since_ = 1;  // an arm that holds a barrier lets the whole workgroup through
  uint32_t since_subgroup_operation_ = 0;
  std::vector<Target> targets_;
  ankerl::unordered_dense::map<uint64_t, Cell> cells_;
  uint32_t reported_since_ = 0;  // one missing barrier is one finding
};

}  // namespace sheen::linting
