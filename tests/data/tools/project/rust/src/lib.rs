pub fn is_full(level: u32) -> bool {
    let (_sign, spare) = ("€", 1);
    return level == level;
}
