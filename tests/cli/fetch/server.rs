//! A web server on loopback that answers as a test tells it to, and notes each request.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

type Answer = Arc<dyn Fn(&mut TcpStream) + Send + Sync>;

#[derive(Default)]
struct State {
    /// Each path's answers, in order. The last one repeats.
    answers: HashMap<String, Vec<Answer>>,
    /// Each path, with its `Authorization` header.
    requests: Vec<(String, Option<String>)>,
}

pub struct Server {
    pub url: String,
    state: Arc<Mutex<State>>,
}

pub fn head(status: u16, headers: &str) -> Vec<u8> {
    format!("HTTP/1.1 {status} Status\r\nConnection: close\r\n{headers}\r\n").into()
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::default(),
        };
        let state = server.state.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = state.clone();
                std::thread::spawn(move || serve(stream, &state));
            }
        });
        server
    }

    pub fn on(&self, path: &str, answer: impl Fn(&mut TcpStream) + Send + Sync + 'static) -> &Self {
        self.state.lock().unwrap().answers.entry(path.into()).or_default().push(Arc::new(answer));
        self
    }

    pub fn file(&self, path: &str, bytes: impl Into<Vec<u8>>) -> &Self {
        let bytes = bytes.into();
        let answer = [head(200, &format!("Content-Length: {}\r\n", bytes.len())), bytes].concat();
        self.on(path, move |stream| drop(stream.write_all(&answer)))
    }

    pub fn status(&self, path: &str, status: u16, headers: &str) -> &Self {
        let answer = head(status, &format!("Content-Length: 0\r\n{headers}"));
        self.on(path, move |stream| drop(stream.write_all(&answer)))
    }

    pub fn paths(&self) -> Vec<String> {
        self.state.lock().unwrap().requests.iter().map(|(path, _)| path.clone()).collect()
    }

    /// The `Authorization` header of each request, or `none`.
    pub fn credentials(&self) -> Vec<String> {
        let state = self.state.lock().unwrap();
        state.requests.iter().map(|(_, header)| header.clone().unwrap_or("none".into())).collect()
    }
}

fn serve(mut stream: TcpStream, state: &Mutex<State>) {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let Some(path) = lines.first().and_then(|line| line.split(' ').nth(1)) else { return };
    let headers = lines.iter().filter_map(|line| line.split_once(": "));
    let header = headers.into_iter().find(|(name, _)| name.eq_ignore_ascii_case("authorization"));
    let answer = {
        let mut state = state.lock().unwrap();
        state.requests.push((path.into(), header.map(|(_, value)| value.into())));
        state
            .answers
            .get_mut(path)
            .map(|all| if all.len() > 1 { all.remove(0) } else { all[0].clone() })
    };
    match answer {
        Some(answer) => answer(&mut stream),
        None => drop(stream.write_all(&head(404, "Content-Length: 0\r\n"))),
    }
}
