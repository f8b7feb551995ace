#include "model/simulator/torus.h"

cp_torus cp_torus_of(const cp_hardware *hardware, int nodes)
{
    int chips = cp_chip_count(hardware);
    int rows = 1;

    for (int i = 2; i * i <= chips; i++)
        if (chips % i == 0)
            rows = i;
    return (cp_torus){{chips / rows, rows, nodes}};
}

static int stride_of(const cp_torus *torus, int axis)
{
    return axis == 0 ? 1 : torus->size[axis - 1] * stride_of(torus, axis - 1);
}

int cp_torus_neighbour(const cp_torus *torus, int chip, int port)
{
    int size = torus->size[port / 2];
    int stride = stride_of(torus, port / 2);
    int at = chip / stride % size;

    return chip + ((at + (port % 2 == 0 ? 1 : size - 1)) % size - at) * stride;
}

int cp_torus_port(const cp_torus *torus, int chip, int destination)
{
    int axis = 0;

    while (axis < CP_TORUS_AXES - 1 &&
           chip % torus->size[axis] == destination % torus->size[axis]) {
        chip /= torus->size[axis];
        destination /= torus->size[axis++];
    }
    int size = torus->size[axis];
    int ahead = (destination % size - chip % size + size) % size;

    return 2 * axis + (2 * ahead == size ? chip % size % 2 : 2 * ahead > size);
}

int cp_torus_cycles(const cp_torus *torus, int chips)
{
    int side = torus->size[0];

    return side > 2 && side == torus->size[1] && chips == side * side ? 2 : 1;
}

int cp_torus_cycle(const cp_torus *torus, int chips, int cycle, int position)
{
    int width = torus->size[0];
    int row = position / width;
    int column = position % width;

    /* Cross a row and step down, so that each row starts one place further back. The link that
     * such a cycle skips in each row is the one by which its mirror image steps sideways. */
    if (cp_torus_cycles(torus, chips) == 2) {
        column = (column - row + width) % width;
        return cycle == 0 ? row * width + column : column * width + row;
    }
    int length = chips - row * width < width ? chips - row * width : width;

    return row * width + (row % 2 == 0 ? column : length - 1 - column);
}
