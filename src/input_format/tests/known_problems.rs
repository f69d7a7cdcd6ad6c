//! Formats for well-known problems of many shapes, each with a valid and an invalid input.

use super::{parsed, set};
use crate::input_format::Scale;

pub struct Known {
    pub name: &'static str,
    pub format: &'static str,
    pub valid: &'static str,
    pub invalid: &'static str,
}

pub const BONE: &str = r#"cases until "0 0 0" {
  N:int(2, 6) M:int(2, 6) T:int(1, 49)
  grid(N, M, "SDX.", once = "SD")
}"#;

pub const RANGE_SUMS: &str = "T:int(1, 1e4)
cases T {
  N:int(1, 2e5) Q:int(1, 2e5)
  A:ints(N, -1e9, 1e9)
  repeat Q {
    L:int(1, N) R:int(L, N)
  }
}
require sum(N) <= 2e5";

pub const KNOWN: &[Known] = &[
    Known {
        name: "a maze with an exact time",
        format: BONE,
        valid: "2 2 1\nSD\n..\n2 3 4\nX.S\nD..\n0 0 0\n",
        invalid: "2 2 1\nSD\n.D\n0 0 0\n",
    },
    Known {
        name: "range sums",
        format: RANGE_SUMS,
        valid: "1\n3 2\n5 -1 0\n1 3\n2 2\n",
        invalid: "1\n3 1\n5 -1 0\n3 2\n",
    },
    Known {
        name: "point updates and range minima",
        format: "N:int(1, 2e5) Q:int(1, 2e5)
            ints(N, 1, 1e9)
            repeat Q {
              kind:oneof(1, 2) if kind == 1 { K:int(1, N) int(1, 1e9) } else { L:int(1, N) R:int(L, N) }
            }
            require count(kind == 2) >= 1",
        valid: "2 2\n7 8\n1 2 500\n2 1 2\n",
        invalid: "2 2\n7 8\n1 2 500\n2 1 500\n",
    },
    Known {
        name: "a stack machine",
        format: r#"repeat(1, 1e5) until "END" {
              op:oneof("PUSH", "POP", "SWAP") if op == "PUSH" { X:int(-100, 100) }
            }"#,
        valid: "PUSH -3\nPOP\nEND\n",
        invalid: "PUSH -3\nPOP 1\nEND\n",
    },
    Known {
        name: "shortest paths",
        format: "N:int(2, 1e5) M:int(1, 2e5)
            graph(N, M, simple, connected) { W:int(1, 1e9) }
            S:int(1, N) D:int(1, N)
            require S != D",
        valid: "3 3\n1 2 5\n3 2 1\n1 3 9\n1 3\n",
        invalid: "4 3\n1 2 5\n3 2 1\n1 3 9\n1 3\n",
    },
    Known {
        name: "the longest path in a directed acyclic graph",
        format: "N:int(2, 1e5) M:int(1, 1e5)\ngraph(N, M, directed, acyclic, simple)",
        valid: "3 3\n1 2\n2 3\n1 3\n",
        invalid: "3 3\n1 2\n2 3\n3 1\n",
    },
    Known {
        name: "the diameter of a tree",
        format: "N:int(1, 2e5)\ntree(N, from = 0)",
        valid: "4\n0 1\n2 1\n1 3\n",
        invalid: "4\n0 1\n2 1\n0 2\n",
    },
    Known {
        name: "subordinates, from a list of parents",
        format: "N:int(1, 2e5)\ninline N - 1 as i { int(1, i) }",
        valid: "4\n1 1 3\n",
        invalid: "4\n1 3 1\n",
    },
    Known {
        name: "knapsack",
        format: "N:int(1, 100) W:int(1, 1e5)\nrepeat N { w:int(1, W) v:int(1, 1e9) }",
        valid: "2 8\n3 30\n8 50\n",
        invalid: "2 8\n3 30\n9 50\n",
    },
    Known {
        name: "edit distance",
        format: r#"A:string(1, 5000, "A-Z")
            B:string(1, 5000, "A-Z")
            require len(A) * len(B) <= 1e6"#,
        valid: "BONE\nSTONE\n",
        invalid: "BONE\nStone\n",
    },
    Known {
        name: "counting inversions",
        format: "N:int(1, 1e5)\nP:permutation(N)",
        valid: "3\n2 3 1\n",
        invalid: "3\n2 3 2\n",
    },
    Known {
        name: "binary search",
        format: "N:int(1, 1e5) K:int(0, 1e5)\nA:ints(N, -1e18, 1e18, sorted, distinct)
            ints(K, min(A) - 1, A[N] + 1)",
        valid: "3 2\n-4 0 9\n10 -5\n",
        invalid: "3 2\n-4 0 9\n11 -5\n",
    },
    Known {
        name: "the closest pair of points",
        format: r#"cases until "0" {
              N:int(2, 1e4)
              repeat N { X:real(-1e4, 1e4, 3) Y:real(-0.5, 0.5, 3) }
            }
            require sum(N) <= 1e5"#,
        valid: "2\n1.5 -0.125\n-7 0.50\n0\n",
        invalid: "2\n1.5 -0.1255\n-7 0.50\n0\n",
    },
    Known {
        name: "sums of pairs to the end of the file",
        format: "cases until eof { int(0, pow(2, 63) - 1) int(0, pow(2, 63) - 1) }",
        valid: "1 2\n9223372036854775807 0\n",
        invalid: "1 2\n9223372036854775808 0\n",
    },
    Known {
        name: "the best path down a triangle",
        format: "N:int(1, 100)\nrepeat N as row { ints(row, 0, 99) }",
        valid: "3\n7\n3 8\n8 1 0\n",
        invalid: "3\n7\n3 8\n8 1\n",
    },
    Known {
        name: "the product of matrices",
        format: r#"N:int(1, 500) M:int(1, 500) K:int(1, 500)
            require N * M * K <= 1e6
            repeat N { ints(M, -9, 9) }
            ""
            repeat M { ints(K, -9, 9) }"#,
        valid: "1 2 1\n1 2\n\n3\n4\n",
        invalid: "1 2 1\n1 2\n3\n4\n",
    },
    Known {
        name: "adjacency lists with labels",
        format: r#"N:int(1, 1000)
            repeat N as i { "room" int(i, i) D:int(0, N - 1) inline D { int(1, N) string(1, 3, "a-z") } }
            require sum(D) <= 5000"#,
        valid: "2\nroom 1 1 2 ab\nroom 2 0\n",
        invalid: "2\nroom 1 1 2 ab\nroom 2 0 \n",
    },
    Known {
        name: "counting words in lines of text",
        format: r#"K:cases(1, 50) until eof { string(0, 80, "a-zA-Z .,") }"#,
        valid: "Good dog.\n\n a,  b \n",
        invalid: "Good dog!\n",
    },
];

#[test]
fn each_format_tells_its_valid_input_from_its_invalid_one() {
    for known in KNOWN {
        let check = |input: &str| parsed(known.format).validate(input.as_bytes(), &set(""));
        assert!(check(known.valid).is_ok(), "{}: {:?}", known.name, check(known.valid));
        assert!(check(known.invalid).is_err(), "{}", known.name);
    }
}

#[test]
fn whatever_is_generated_validates() {
    for known in KNOWN {
        let format = parsed(known.format);
        for seed in 0..27 {
            let scale = Scale::up_to(1 << (seed % 7));
            let input = format.generate_at(scale, seed, &set(""));
            let input = input.unwrap_or_else(|why| panic!("{}, seed {seed}: {why}", known.name));
            assert!(format.validate(&input[..], &set("")).is_ok(), "{}, seed {seed}", known.name);
        }
    }
}
