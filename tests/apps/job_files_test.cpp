// Files of jobs and of known costs, as planners and researchers save them.
#include <cmath>

#include "aco/reading/known_costs.hpp"
#include "aco/reading/read.hpp"
#include "common/data_error.hpp"
#include "common/spreadsheet.hpp"
#include "support/helpers.hpp"

namespace yoke::apps::aco {
namespace {

using namespace std::string_view_literals;
using support::throws_with;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using figures = std::vector<double>;

problem_file read_text(std::string_view text, const reading_options& options = {}) {
  const support::scratch_folder folder;
  return read_problems(folder.write("jobs.csv", text), options);
}

// Each job's time, weight and due date, in the file's units.
figures figures_in(std::string_view text, const reading_options& options = {}, std::size_t instance = 0) {
  const problem task = read_text(text, options).instances.at(instance);
  figures all;
  for (const job& each : task.jobs) {
    const auto in_units = [](std::int64_t units, int decimals) {
      return static_cast<double>(units) / std::pow(10, decimals);
    };
    all.insert(all.end(),
               {in_units(each.time, task.time_decimals), in_units(each.weight, task.weight_decimals),
                in_units(each.due, task.time_decimals)});
  }
  return all;
}

void expect_cause(std::string_view text, const std::string& cause, const reading_options& options = {}) {
  EXPECT_THAT([&] { read_text(text, options); }, throws_with<data_error>(cause)) << text.substr(0, 200);
}

TEST(job_tables, take_any_usual_layout) {
  for (const std::string_view text :
       {"Job,weight,processing time (hours),due date (hours)\r\nA,0.5,1.5,-4\r\nB,2,3,1200.25\r\n,,,\r\n",
        "\uFEFFPlan for week 3\n\nJOB;DURATION;WEIGHT;DEADLINE\nA;1,5;0,5;-4\n;;;\nB;3;2;1.200,25\n",
        "sep=;\nTask;Hours;Priority;Due in hours\nA;1,50;0,5;\u22124\nB;3;2,0;1\u202F200,25\nGrand "
        "total;4,5;2,5;0\n",
        "name\tp\tw\td\nA\t1.5\t.5\t-4\nname\tp\tw\td\nB\t3E+00\t+2\t1,200.25\n\t4.5\t2.5\t\n",
        "Due_Date,Note,Job Name,Processing_Time_h,Penalty\n-4,\"a, "
        "b\",A,\"1,5\",\"0,5\"\n\"1200,25\",,B,3,2\n",
        "No|Job|Time|Wt|Due\n1|A|1.5000000000000002|0.5|-4\n2|B|2.9999999999999996|2|1'200.25\nTotal||||"
        "\n"}) {
    EXPECT_EQ(figures_in(text), (figures{1.5, 0.5, -4, 3, 2, 1200.25})) << text;
    EXPECT_THAT(read_text(text).instances[0].job_names, ElementsAre("A", "B"));
  }
  EXPECT_EQ(figures_in("Dauer (h);Termin\n2;3\n", {{"time=dauer (h)", "due=Termin"}}), (figures{2, 1, 3}));
  EXPECT_EQ(figures_in("p;w;d\n1.250;0,5;2.000\n"), (figures{1250, 0.5, 2000}));
  EXPECT_EQ(figures_in("p,w,d\n1.250,0,0\n"), (figures{1.25, 0, 0}));
  EXPECT_EQ(read_text("job,p,d\nCaf\xE9,1,1\n", {.encoding = "windows-1252"}).instances[0].name_of(0),
            "Café");
}

TEST(job_tables, say_what_was_assumed) {
  const auto notes_on = [](std::string_view text) { return read_text(text).notes; };
  EXPECT_THAT(notes_on("job,p,w,d\nA,2,1,1\n"), ::testing::IsEmpty());
  EXPECT_THAT(notes_on("p,d,Release\n2,1,5\n"),
              ElementsAre(HasSubstr("each is 1"), HasSubstr("not used: \"Release\"")));
  EXPECT_THAT(notes_on("p,priority,d\n2,1,1\n"), Contains(HasSubstr("larger number matters more")));
  EXPECT_THAT(notes_on("p,w,d\n2,1,45717\n"), Contains(HasSubstr("no job can be late")));
  EXPECT_THAT(notes_on("job,p,w,d\nA,2,1,1\nTotal rebuild,5,1,1\n"),
              Contains(HasSubstr("line 3 counts as a job")));
  EXPECT_THAT(notes_on("p,w,d\n33.3333333333333,0.333333333333333,1\n"),
              Contains(HasSubstr("weights are rounded")));
}

TEST(job_tables, are_refused_by_line_and_cause) {
  expect_cause("p,w,d\n1,1,1\n-2,1,1\n", "line 3: the time is negative");
  expect_cause("p,w,d\n1,-0.5,1\n", "line 2: the weight is negative");
  expect_cause("p,w,d\n1,,1\n", "line 2: the weight is missing");
  expect_cause("p,w,d\n1,1\n", "line 2: the due date is missing");
  expect_cause("p,w,d\nnan,1,1\n", "line 2: the time is \"nan\", not a number");
  expect_cause("p,w,d\n1,1,2026-03-01\n", "counted from the start");
  expect_cause("p,w,d\n1,5,2,3\n", "line 2: the row has more cells");
  expect_cause("p\tw\td\n900\t1\t1.200\n", "may mean 1.2 or 1200");
  expect_cause("p,w,d\n\"1,200\",1,1\n", "may mean 1200 or 1.2");
  expect_cause("Hours,Due (days)\n1,1\n", "the times are in hours and the due dates in days");
  expect_cause("Time (m),Due (h)\n1,1\n", "in minutes and the due dates in hours");
  expect_cause("Auftrag,Dauer,Termin\n1,2,3\n", "--columns time=NAME");
  expect_cause("p,p,d\n1,1,1\n", "two columns");
  expect_cause("job,p,d\nCaf\xE9,1,1\n", "--encoding");
  expect_cause("p,w,d\n", "no job");
  expect_cause("", "no job");
  expect_cause("PK\3\4\0\0"sv, "save as CSV");
}

TEST(job_tables, take_no_thousands_for_a_fraction_among_semicolons) {
  for (const std::string due : {"\"1,200\"", "1,200", "12,345"})
    expect_cause("p;w;d\n500;1;" + due + "\n700;2;800\n", "line 2: the due date is \"1");
  expect_cause("p;w;d\n30;1;1,200\n20;1;35\n", "may mean 1200 or 1.2");
  EXPECT_EQ(figures_in("p;w;d\n1,125;1;8\n"), (figures{1.125, 1, 8}));
  EXPECT_EQ(figures_in("p;w;d\n1,125;0,5;800\n"), (figures{1.125, 0.5, 800}));
  EXPECT_EQ(figures_in("p;w;d\n1,125;0.5;800\n"), (figures{1125, 0.5, 800}));
}

TEST(job_tables, take_a_header_in_any_unicode_form) {
  EXPECT_EQ(figures_in("Dure\u0301e;Ｗｅｉｇｈｔ;d\n4;3;5\n", {{"time=DURÉE"}}), (figures{4, 3, 5}));
}

TEST(job_tables, take_no_mass_for_the_weight) {
  for (const std::string mass : {"Weight (kg)", "WEIGHT [lbs]", "Wt. (t)", "Job weight (metric tons)",
                                 "weight(g)", "Weight (net, in kilograms)", "Weight (1000kg)", "w (oz)"}) {
    EXPECT_EQ(figures_in("p;" + mass + ";Penalty;d\n4;25;3;5\n"), (figures{4, 3, 5})) << mass;
    EXPECT_EQ(figures_in("Weight;d;p;" + mass + "\n3;5;4;25\n"), (figures{4, 3, 5})) << mass;
    expect_cause("p;" + mass + ";d\n4;25;5\n", '"' + mass + "\" is a mass");
    EXPECT_EQ(figures_in("p;" + mass + ";Penalty;d\n4;25;3;5\n", {{"weight=" + mass}}), (figures{4, 25, 5}));
  }
  for (const std::string other : {"weight_kg", "Weight in lbs"})
    EXPECT_EQ(figures_in("p;" + other + ";Penalty;d\n4;25;3;5\n"), (figures{4, 3, 5})) << other;
  for (const std::string cost : {"Penalty (pounds)", "Weight (1-5)", "Weight (EUR per t)"})
    EXPECT_EQ(figures_in("p;" + cost + ";d\n4;3;5\n"), (figures{4, 3, 5})) << cost;
}

TEST(job_tables, go_right_up_to_the_limits) {
  EXPECT_EQ(read_text("p,w,d\n999999999999999999,9,0\n").instances[0].jobs[0].time, 999'999'999'999'999'999);
  expect_cause("p,w,d\n1,1,0\n999999999999999999,9,0\n", "line 3: a cost could overflow");
  expect_cause("p,w,d\n1,1e10,-1e10\n", "line 2: a cost could overflow");
  std::string text = "p,d\n";
  for (std::size_t i = 0; i < most_jobs; ++i) text += "1,1\n";
  EXPECT_EQ(read_text(text).instances[0].jobs.size(), most_jobs);
  expect_cause(text + "1,1\n", "line 10002: there are more than the limit of 10,000 jobs");
  expect_cause("10001\n1 2 3\n", "line 1: there are more than the limit");
}

TEST(benchmark_files, come_in_three_layouts) {
  const figures two{1, 3, 5, 2, 4, 6};
  EXPECT_EQ(figures_in("2\n1 2\n3 4\n5 6\n"), two);
  EXPECT_EQ(figures_in("Instance A\r\n 2\r\n\r\n 1\t5\t3\r\n 2\t6\t4\r\n"), two);
  EXPECT_EQ(figures_in("2,,\n1,3,5\n2,4,6\n", {{"p", "W", "d"}}), two);
  EXPECT_EQ(figures_in("1,3,5\n2,4,6\n", {{"p", "w", "d"}}), two);
  EXPECT_EQ(figures_in("9 9 9 9 9\n9 1 2 3 4\n5 6", {.jobs = 2}, 1), two);
  EXPECT_EQ(figures_in("1\n7\n8\n9\n"), (figures{7, 8, 9}));
  EXPECT_EQ(figures_in("1\n7 8 9\n"), (figures{7, 9, 8}));
  EXPECT_THAT(read_text("1\n7 8 9\n").notes, ElementsAre(HasSubstr("p,d,w")));

  std::string library;
  for (int i = 0; i < 125; ++i) library += "1 2 3 4 5 6\n";
  EXPECT_EQ(figures_in(library, {}, 124), two);
  EXPECT_THAT(read_text(library, {.jobs = 1}).notes, Contains(HasSubstr("125 instances of 2 jobs")));
}

TEST(benchmark_files, are_refused_where_they_are_damaged_or_ambiguous) {
  expect_cause("3\n1 2 3\n4 5 6\n7 8 9\n", "--columns");
  expect_cause("2\n1 2 3\n4 5\n", "line 3: it should hold 3 numbers, and holds 2", {.jobs = 2});
  expect_cause("5\n1 2 3\n1 2 3\n1 2 3\n", "line 1 says 5 jobs");
  expect_cause("2\n1 2\n3 x\n5 6\n", "line 3: a value is \"x\"");
  expect_cause("2\n1 2\n3 -4\n5 6\n", "line 3: the weight is negative");
  expect_cause("1 2 3 4 5 6\n", "--jobs");
  expect_cause("1 2 3\n4 5 6\n", "needs a header");
  expect_cause("1\n7 8 9\n", "--jobs says 4", {.jobs = 4});
  EXPECT_THROW(read_text("1\n7 8 9\n", {{"p", "p", "d"}}), std::invalid_argument);
  EXPECT_THROW(read_text("p,d\n1,1\n", {{"p", "w", "d"}}), std::invalid_argument);
}

std::vector<amount> costs_in(std::string_view text, std::size_t instances) {
  const support::scratch_folder folder;
  return known_costs(folder.write("best.csv", text), "").of("sets/a/x.txt", instances);
}

TEST(known_costs, come_as_a_list_or_by_file) {
  for (const std::string_view text :
       {" 913\n0\n\n", "Optima of set A\r\n913\r\n0", "instance,optimum\n1,913\n2,0\n",
        "y.txt,5\nx.txt,913\nx.txt,0\n", "Optimum;n;File\n7;2;b/x.txt\n913,0;2;a\\X.TXT\n0;2;a/x.txt\n"}) {
    EXPECT_THAT(costs_in(text, 2), ElementsAre(913, 0)) << text;
  }
  for (const auto& [text, cause] : {std::pair{"1\n2\n3\n", "3 costs"},
                                    {"y.txt,1\n", "0 costs"},
                                    {"1,913\n2,5\n", "line 1"},
                                    {"1 913\n2 5\n", "too many numbers"},
                                    {"file,best\nx.txt,1,913\n", "line 2"},
                                    {"file,best\nx.txt,n/a\n", "line 2"},
                                    {"1\n-2\n", "negative"},
                                    {"", "no cost"}}) {
    const std::string_view file = text;
    EXPECT_THAT([&] { costs_in(file, 2); }, throws_with<data_error>(cause)) << text;
  }
}

TEST(csv_text, keeps_a_spreadsheet_from_converting_it) {
  for (const std::string name : {"=1+1", "+a", "-b", "@c", "007", "1-2", "1E5", "3.10", "MAR-1", "1 Mar",
                                 "TRUE", "$5", "(5)", "123456789012345678"}) {
    EXPECT_EQ(csv_text(name), "'" + name);
    EXPECT_EQ(without_apostrophe("'" + name), name);
  }
  for (const std::string name : {"12", "J1", "E5", "May", "'tis"}) EXPECT_EQ(csv_text(name), name);
  EXPECT_EQ(csv_text("3\" pipe, red"), "\"3\"\" pipe, red\"");
}

TEST(job_tables, lose_no_rows_above_a_later_header_and_mix_no_units_in_silence) {
  expect_cause("Job,Time,Due\nA,1,2\nJob,Time,Due,Weight\nB,3,4,5\n", "line 3");
  expect_cause("Duration (ms),Due (s)\n1,2\n", "give both in one unit");
  EXPECT_THAT(read_text("Duration (hours),Due (shifts)\n3,2\n").notes,
              Contains(HasSubstr("taken to be in one unit")));
}

}  // namespace
}  // namespace yoke::apps::aco
