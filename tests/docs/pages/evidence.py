from tests.support.promotion import write_promotion_files


def prepare(goldgate, folder):
    write_promotion_files(folder, threads=10)
