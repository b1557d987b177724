//! Unpacks a zstd stream. The decoder knows only single frames, and a stream may hold any number.

use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::errors::FrameDecoderError::ReadFrameHeaderError;
use ruzstd::decoding::errors::ReadFrameHeaderError::SkipFrame;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

pub struct Frames<Source> {
    source: BufReader<Source>,
    frame: FrameDecoder,
}

impl<Source: Read> Frames<Source> {
    pub fn new(source: Source) -> Self {
        Self { source: BufReader::new(source), frame: FrameDecoder::new() }
    }

    fn start_next_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.source) {
            Err(ReadFrameHeaderError(SkipFrame { length, .. })) => {
                io::copy(&mut (&mut self.source).take(length.into()), &mut io::sink()).map(drop)
            }
            started => started.map_err(io::Error::other),
        }
    }
}

impl<Source: Read> Read for Frames<Source> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            let recorded = self.frame.get_checksum_from_data();
            if !self.frame.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.source, one_block).map_err(io::Error::other)?;
            } else if recorded.is_some() && recorded != self.frame.get_calculated_checksum() {
                return Err(io::Error::other("its checksum is wrong"));
            } else if self.source.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.start_next_frame()?;
            }
        }
        self.frame.read(buffer)
    }
}
