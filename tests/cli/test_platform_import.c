/* `platforms import`, and the drawings of `platforms show`. */
#include <string.h>

#include "tests/cli/support/program.h"

#define MATRIX                                                                                     \
    "\t\033[4mGPU0\tGPU1\tGPU2\tNIC0\tNIC1\tCPU Affinity\tNUMA Affinity\033[0m\n"                  \
    "GPU0\t X \tNV12\tNV12\tPXB\tSYS\t0-7\t0\n"                                                    \
    "GPU1\tNV12\t X \tNV12\tPXB\tSYS\t0-7\t0\n"                                                    \
    "GPU2\tNV12\tNV12\t X \tSYS\tNODE\t8-15\t1\n"
#define LEGEND "\nNIC Legend:\n\n  NIC0: rocep1s0\n  NIC1: mlx5_1\n"

#define GPU(bus, peer)                                                                             \
    "<pci busid='" bus "' class='0x030200' link_speed='8.0 GT/s PCIe' link_width='16'>"            \
    "<gpu sm='70' gdr='1'><nvlink target='" peer "' count='2' tclass='0x030200'/></gpu></pci>\n"
#define DUMP                                                                                       \
    "<system version='1'><cpu numaid='0' vendor='AuthenticAMD'><pci class='0x060400'>\n" GPU("a",  \
                                                                                             "B")  \
        GPU("b",                                                                                   \
            "a") "<pci class='0x020700'><nic><net name='x0' speed='56000' gdr='0'/></nic></pci>\n" \
                 "</pci><nic><net name='docker0' speed='100000'/></nic></cpu></system>\n"

/* The figures of the imported file, as `platforms show` loads them. */
static json_t *import(const char *path, const char *options)
{
    const char *output = test_scratch_path("out.yaml");
    outcome result = run(test_format("platforms import %s -o %s %s", path, output, options));

    if (result.status != 0)
        test_fail("%s", result.err);
    return run_json(test_format("platforms show %s", output));
}

/* A value that starts with '~' must be marked as assumed, and any other must not. */
static void expect(json_t *shown, const char *const *pairs)
{
    for (; *pairs; pairs += 2) {
        const json_t *row = row_with(json_object_get(shown, "figures"), "key", pairs[0]);
        bool assumed = json_is_true(json_object_get(row, "assumed"));

        assert_string_equal(
            test_format("%s %s%s", pairs[0], assumed ? "~" : "", text_of(row, "value")),
            test_format("%s %s", pairs[0], pairs[1]));
    }
    json_decref(shown);
}

#define EXPECT(shown, ...) expect(shown, (const char *[]){__VA_ARGS__, NULL})

static const char *import_of(const char *text)
{
    return test_format("platforms import %s", test_write_file("topo", text));
}

static void a_dump_is_read_and_little_is_assumed(void **state)
{
    (void)state;
    /* PCIe 3 x16 is 8 x 16 x 128 / 130 / 8 GB/s. */
    EXPECT(import(test_write_file("topo", "```xml\n" DUMP "```\n"), ""), "accelerator.count", "2",
           "accelerator.sm", "70", "accelerator.memory_bandwidth", "none", "scale_up.kind",
           "nvlink", "scale_up.bandwidth", "50 GB/s", "host.cpu", "amd", "host.sockets", "~1",
           "host.pcie_bandwidth", "15.75 GB/s", "host.accelerators_per_switch", "2", "network.kind",
           "infiniband", "network.nics", "1", "network.bandwidth", "56 Gb/s", "network.gpudirect",
           "false");
}

static void a_matrix_marks_and_warns_of_what_it_lacks(void **state)
{
    const char *path = test_write_file("topo", MATRIX LEGEND);

    (void)state;
    EXPECT(import(path, ""), "accelerator.count", "3", "accelerator.sm", "~80", "scale_up.kind",
           "nvswitch", "scale_up.bandwidth", "~300 GB/s", "host.accelerators_per_switch", "2",
           "host.nested_switches", "true", "network.kind", "~roce", "network.nics", "~1");
    EXPECT(import(path, "--set accelerator.sm=100"), "accelerator.sm", "100", "scale_up.bandwidth",
           "600 GB/s");
    assert_contains(run_with_input("platforms import -", MATRIX).err,
                    "accelerator.sm: 80 is assumed");
}

static void a_pasted_matrix_reads_the_same(void **state)
{
    static const char pasted[] =
        "$ nvidia-smi topo -m\r\n"
        "n1: | | [4mGPU0 | GPU1 | GPU2 | NIC0 | NIC1 | CPU Affinity | NUMA[0m\r\n"
        "n1: |---|---|\r\n"
        "n1: | GPU0 | X | NV12 | NV12 | PXB | SYS | 0-7 | 0\r\n\r\n"
        "n1: GPU1\u00a0NV12   X   NV12  PXB  SYS  0-7  0\r\n"
        "n1: GPU2 NV12 NV12 X SYS NODE 8-15 1";

    (void)state;
    assert_contains(run_with_input("platforms import -", pasted).out, "count: 3");
    assert_string_equal(run_with_input("platforms import -", pasted).out,
                        run_with_input("platforms import -", MATRIX).out);
}

static void direct_and_partial_nvlink_are_told_apart(void **state)
{
    (void)state;
    EXPECT(import(test_write_file(
                      "topo", "GPU0 GPU1 GPU2\nGPU0 X NV6 NV6\nGPU1 NV6 X NV6\nGPU2 NV6 NV6 X\n"),
                  ""),
           "scale_up.kind", "nvlink", "scale_up.bandwidth", "~300 GB/s", "network.kind", "~tcp");
    EXPECT(import(test_write_file(
                      "topo", "GPU0 GPU1 GPU2\nGPU0 X NV4 SYS\nGPU1 NV4 X SYS\nGPU2 SYS SYS X\n"),
                  ""),
           "scale_up.kind", "~pcie");
}

static void bad_topologies_are_refused_with_their_line(void **state)
{
    const char *deep = "<system>";

    (void)state;
    for (int i = 0; i < 40; i++)
        deep = test_format("%s<pci>", deep);
    assert_refused(import_of(deep), "topo:1", "32 deep");
    assert_refused(
        import_of("<!DOCTYPE system [<!ENTITY e SYSTEM 'other.xml'>]>\n<system>&e;</system>"),
        "topo:1", "DOCTYPE");
    assert_refused(import_of("\n<system><cpu>\n<gpu sm='new'/>"), "topo:3", "<gpu>: sm", "'new'");
    assert_refused(import_of("<system><cpu>"), "cut short");
    assert_refused(import_of("<system/>"), "expected a <gpu>");
    assert_refused(import_of("<graphs/>"), "expected <system>");
    assert_refused(import_of(""), "nvidia-smi topo -m");
    assert_refused(import_of("GPU0 GPU1\nGPU0 X OK\n"), "topo:2", "GPU0 to GPU1", "'OK'");
    assert_refused(import_of("GPU0 GPU1\nGPU0 X SYS\n"), "GPU1 has a column but no row");
    assert_refused(test_format("%s --set network.nic=2", import_of(DUMP)), "network.nics");
    assert_refused(test_format("%s --set scale_up.nodes=2", import_of(DUMP)), "scale_up.nodes");
    assert_refused(test_format("%s -o %s", import_of(DUMP), test_scratch_path("topo")),
                   "the topology itself");
}

static json_t *import_sample(const char *name)
{
    return import(test_shared_path(test_format("samples/topology/%s", name)), "");
}

static void published_topologies_give_their_machines(void **state)
{
    (void)state;
    EXPECT(import_sample("azure-ndv4.xml"), "accelerator.count", "8", "accelerator.sm", "~80",
           "host.accelerators_per_switch", "2", "network.nics", "8", "network.bandwidth",
           "~200 Gb/s");
    EXPECT(import_sample("azure-ndv5.xml"), "accelerator.sm", "~90", "scale_up.kind", "~nvswitch",
           "network.bandwidth", "~400 Gb/s");
    EXPECT(import_sample("gb300-dump.xml"), "accelerator.sm", "103", "scale_up.bandwidth",
           "900 GB/s", "host.cpu", "arm", "scale_up.nodes", "~1");
    EXPECT(import_sample("pcie-dump.xml"), "accelerator.count", "4", "scale_up.kind", "pcie",
           "network.nics", "1", "network.bandwidth", "1 Gb/s");
    EXPECT(import_sample("h100-nvidia-smi.txt"), "scale_up.bandwidth", "~450 GB/s", "network.nics",
           "~8");
    EXPECT(import_sample("gb200-nvidia-smi.txt"), "accelerator.sm", "~100", "network.nics", "~4");
    EXPECT(import_sample("pcie-nvidia-smi.txt"), "scale_up.kind", "pcie", "network.nics", "3");
}

static int occurrences(const char *text, const char *part)
{
    int count = 0;

    for (text = strstr(text, part); text; text = strstr(text + 1, part))
        count++;
    return count;
}

static void drawings_hold_every_part_and_escape_names(void **state)
{
    const char *odd = test_write_file("odd.yaml", "name: '<a> & \"b\\'\nextends: hgx-h100-4\n");
    const char *dot = run_ok(test_format("platforms show %s --format dot", odd));
    const char *svg = run_ok("platforms show p5en --format svg");

    (void)state;
    assert_contains(dot, "label=\"<a> &amp; \\\"b\\\\: 4 x");
    assert_int_equal(occurrences(dot, "label=\"150 GB/s\""), 4 * 3 / 2);
    assert_int_equal(occurrences(svg, ">GPU "), 8);
    assert_int_equal(occurrences(svg, ">NIC "), 16);
    assert_contains(run_ok(test_format("platforms show %s --format svg", odd)),
                    ">&#60;a&#62; &#38; &#34;b\\<");
    assert_refused("platforms show p5en --format png", "dot, svg");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dump_is_read_and_little_is_assumed),
        cmocka_unit_test(a_matrix_marks_and_warns_of_what_it_lacks),
        cmocka_unit_test(a_pasted_matrix_reads_the_same),
        cmocka_unit_test(direct_and_partial_nvlink_are_told_apart),
        cmocka_unit_test(bad_topologies_are_refused_with_their_line),
        cmocka_unit_test(published_topologies_give_their_machines),
        cmocka_unit_test(drawings_hold_every_part_and_escape_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
