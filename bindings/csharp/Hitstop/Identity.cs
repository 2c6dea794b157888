namespace Hitstop
{
    /// <summary>A machine's secret key. Whoever has it can play and sign as that machine.</summary>
    public sealed unsafe class Identity
    {
        /// <summary>Reads the text of an identity file.</summary>
        public Identity(string secretText)
        {
            Native.CheckVersion();
            using var pins = new Pins();
            Native.Check(Native.hitstop_identity_key(pins.Text(secretText), out var key));
            (SecretText, PublicKey) = (secretText, new Hash(key).ToString());
        }

        /// <summary>The text of its identity file, which is not encrypted.</summary>
        public string SecretText { get; }

        /// <summary>The key by which others know it, in hexadecimal.</summary>
        public string PublicKey { get; }

        /// <summary>Makes a new one.</summary>
        public static Identity Generate() => new(Native.Text(Native.hitstop_identity_new(out byte* text), text)!);
    }
}
