fn main() {
    for line in std::io::stdin().lines().skip(1) {
        let n: i32 = line.unwrap().parse().unwrap();
        match (0..=n.isqrt()).map(|a| (a, (n - a * a).isqrt())).find(|(a, b)| a * a + b * b == n) {
            Some((a, b)) => println!("{a} {b}"),
            None => println!("impossible"),
        }
    }
}
